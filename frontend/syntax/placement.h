// Where each modifier and attribute may stand. The parser takes them anywhere, and one out of place would be dropped.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/syntax/ast.h"

namespace spvmix::frontend {

struct Misplacement {
    ir::Location location;
    std::string message;
    bool isAttribute = false;
    bool isHarmless = false;   // Dropping it changes neither a result nor the interface.
    std::string_view subject;  // An attribute's name.
    std::string suggestion;
};

/// Reports what is misplaced or unsupported in the declarations, at any depth.
void checkPlacement(ast::Nodes declarations, bool isPlainHlsl, const std::function<void(Misplacement)>& report);

/// The attributes that have a meaning, in lower case unless they start with `vk::`.
std::vector<std::string_view> knownAttributes();

/// The semantic of a variable or of a function's result, or nothing. `[[vk::builtin]]` gives one too.
std::string_view semanticOf(const ast::Node& declaration);

}  // namespace spvmix::frontend
