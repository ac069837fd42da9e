// Definite assignment: finds whether a block's `Main` is sure to write an output, which decides if the value before it
// must be kept.
#pragma once

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::surfaces {

/// True if every path through `body` assigns all of the field before anything else mentions it. In doubt, false.
/// `components` is the size of a vector, whose parts may then be assigned one by one, and otherwise 0.
bool isAlwaysAssigned(const ast::Node& body, std::string_view field, uint32_t components);

}  // namespace spvmix::frontend::surfaces
