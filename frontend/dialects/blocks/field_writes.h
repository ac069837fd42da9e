// What a block's `Main` assigns to a field, as far as the text shows. Only warnings rely on it.
#pragma once

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::surfaces {

struct FieldWrites {
    bool isAssigned = false;     // It is the target of an assignment, `++` or `--`.
    bool endsWithWrite = false;  // Nothing in the body reads what was last assigned.
};

FieldWrites findFieldWrites(const ast::Node& body, std::string_view field);

}  // namespace spvmix::frontend::surfaces
