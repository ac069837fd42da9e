// Which of two templates is the more specialised.
#pragma once

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::sema {

/// Whether `general` takes whatever `special` takes. Both are Templates: of functions, whose parameters are compared,
/// or partial specialisations, whose patterns are.
bool isAtLeastAsGeneral(const ast::Node& general, const ast::Node& special);

inline bool isMoreSpecialised(const ast::Node& a, const ast::Node& b) {
    return isAtLeastAsGeneral(b, a) && !isAtLeastAsGeneral(a, b);
}

}  // namespace spvmix::frontend::sema
