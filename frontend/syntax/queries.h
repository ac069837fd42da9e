// Searches of a syntax tree, for an editor and for callers that must work round syntax errors.
#pragma once

#include <cstdint>

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::ast {

struct Position {
    uint32_t line = 0;
    uint32_t column = 0;
    uint16_t file = 0;
};

/// The innermost node, other than a List, whose range holds the position. Null if there is none. An Error also holds
/// the position just after it, where the cursor is while its text is being typed.
const Node* findNodeAt(const File& file, Position position);

/// Whether there is an Error in the declarations, leaving aside the bodies of functions.
bool hasErrorOutsideBodies(Nodes declarations);
/// The same for a shader, with the declarations above it.
bool hasErrorOutsideBodies(const File& file, const Shader& shader);

}  // namespace spvmix::frontend::ast
