// What a parse takes and what it gives. frontend/pipeline/parse_file.h runs one.
#pragma once

#include <spvmix/hlsl.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "frontend/preprocess/environment.h"
#include "frontend/source/arena.h"
#include "frontend/source/source_file.h"
#include "frontend/syntax/ast.h"

namespace spvmix::frontend {

/// A `MemberName` parameter and the text, without quotes, that replaces it.
struct Substitution {
    std::string parameter;
    std::string text;
};

struct ParseOptions {
    /// Of two with one name the later wins. A name may have parameters, as in "SQUARE(x)".
    std::span<const Macro> macros;
    IncludeResolver resolveInclude;
    /// The shader in whose base list and body `substitutions` apply.
    std::string_view substitutedShader;
    std::span<const Substitution> substitutions;
    /// If set, it receives the preprocessed text, and no tree is built.
    std::string* expandedText = nullptr;
};

struct Parse {
    /// It has Error nodes where the text does not parse. It is empty only if the text is past a limit.
    ast::File file;
    /// Whether the tree is worth checking. It is not if its errors would be echoed all over, as after a missing include
    /// or a '}' too many.
    bool isCheckable = false;
    /// The locations of the Error nodes.
    std::vector<ir::Location> errorNodes;
    /// What `Location::file` indexes: the file itself, then those it included.
    std::vector<SourcePtr> sources;
    MacroUse macros;
    std::vector<SkippedLines> skipped;
    bool isPlainHlsl = false;
    /// What the reserved macros say. In a mixin, only those about the language are read.
    HlslOptions settings;
    Diagnostics diagnostics;
    Arena arena;

    SourceLocation locate(ir::Location location) const { return frontend::locate(sources, location); }
};

/// The parse's own diagnostics, followed by what a checker found in its tree. An error that the checker located at an
/// Error node is left out, as it only repeats a syntax error.
Diagnostics withSyntaxErrors(const Parse& parse, Diagnostics found);

}  // namespace spvmix::frontend
