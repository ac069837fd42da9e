// The integer arithmetic of `#if` and `#elif`.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

/// `tokens` have had their macros and `defined` replaced. False after an error.
bool evaluateCondition(Tokens tokens, ir::Location directive, Reporter& reporter);

}  // namespace spvmix::frontend
