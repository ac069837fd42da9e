// The integer arithmetic of `#if` and `#elif`.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

/// `tokens` have had their macros and `defined` replaced. False after an error. With `readsCSharpBools`, `True`
/// is 1, as Stride's engine spells a macro's value that way.
bool evaluateCondition(Tokens tokens, bool readsCSharpBools, ir::Location directive, Reporter& reporter);

}  // namespace spvmix::frontend
