// What the preprocessor takes from outside a file, and its record of what it took.
#pragma once

#include <spvmix/composition.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frontend/source/source_file.h"
#include "support/hash.h"

namespace spvmix::frontend {

using Macro = Composition::Macro;

/// Its name without any parameter list.
std::string_view identifierOf(const Macro& macro);

/// Finds the file that `#include "name"` means in `includer`. No value and no diagnostic means that there is none.
/// One file must always come back with one path.
using IncludeResolver = std::function<Result<SourcePtr>(std::string_view name, const SourceFile& includer)>;

/// The lines between two directives that a conditional leaves out.
struct SkippedLines {
    uint16_t file = 0;
    uint32_t first = 0;
    uint32_t end = 0;
};

/// How a text depends on outside macros. Any identifier could be one, so all those looked up are kept.
struct MacroUse {
    std::vector<ir::Hash> asked;  // `hashBytes` of each name looked up, defined or not. Sorted.
    std::vector<Macro> defined;   // Those that were defined, sorted by name.

    bool asksFor(std::string_view name) const;
    /// Whether preprocessing under `macros` would give the same tokens.
    bool holdsFor(std::span<const Macro> macros) const;
};

}  // namespace spvmix::frontend
