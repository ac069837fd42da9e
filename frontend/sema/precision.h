// Which parameters ask for less precision than `float`.
#pragma once

#include "frontend/sema/scope.h"

namespace spvmix::frontend::sema {

/// Whether its type is `half` or the like, behind any typedefs of the shader or its file.
bool hasLowPrecision(ShaderContext& scope, const Node& parameter);

}  // namespace spvmix::frontend::sema
