// From the checked tree to three-address code. It looks up no name and reports nothing.
#pragma once

#include "frontend/sema/check/check.h"
#include "ir/tac/tac.h"

namespace spvmix::frontend {

/// The shader must have no errors. Its declarations move into the module.
ir::tac::Module lower(sema::CheckedShader& shader, bool namesLocals);

}  // namespace spvmix::frontend
