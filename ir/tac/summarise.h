#pragma once

#include "ir/fragment/fragment.h"
#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// Records in `out` what the function uses, region by region, before any pass can drop it. Each region gets symbols of
/// its own, and the function's operands are renumbered to match. Its markers must be linked.
void summarise(Function& function, ir::Function& out);

}  // namespace spvmix::ir::tac
