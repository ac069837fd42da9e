// From a declared shader to three-address code.
#pragma once

#include "frontend/sema/sema.h"
#include "ir/tac/tac.h"

namespace spvmix::frontend {

/// Checks the bodies and lowers them. Warnings, those of `declare` too, are in the module's declarations. After a
/// `declare` or a parse with errors there is no module, and only further errors are returned.
Result<ir::tac::Module> compileMixin(const Interface& interface, Resolver& resolver, bool namesLocals = false);

}  // namespace spvmix::frontend
