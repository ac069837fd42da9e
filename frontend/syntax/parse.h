// Text to syntax tree. Any number of threads may parse at once.
#pragma once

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
};

struct Parse {
    /// After an error its shaders, effects and params have their names and nothing else.
    ast::File file;
    /// Set by parseExpression alone, and null after an error.
    const ast::Node* expression = nullptr;
    /// What `Location::file` indexes: the file itself, then those it included.
    std::vector<SourcePtr> sources;
    MacroUse macros;
    Diagnostics diagnostics;
    Arena arena;

    SourceLocation locate(ir::Location location) const { return frontend::locate(sources, location); }
};

/// Never null.
std::shared_ptr<const Parse> parse(SourcePtr source, const ParseOptions& options = {});

/// One expression, such as a generic argument. `path` names it in diagnostics. Never null.
std::shared_ptr<const Parse> parseExpression(std::string_view text, std::string path = {});

}  // namespace spvmix::frontend
