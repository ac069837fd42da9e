// Errors in the body of a mixin's function count only for a program that reaches the function. Until then each is a
// warning.
#pragma once

#include "ir/fragment/declarations.h"

namespace spvmix::ir {

/// Makes the error a warning that says when it counts.
void deferError(Diagnostic& error);
/// The error that a warning from `deferError` stands for.
Diagnostic undeferred(Diagnostic warning);

/// The shader's warnings, with the deferred errors among them as errors.
Diagnostics withDeferredErrors(const Declarations& shader);

}  // namespace spvmix::ir
