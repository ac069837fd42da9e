// Settles, in one pass, what the grammar could otherwise decide only by looking far ahead: which words are keywords
// where they stand, which name starts a declaration, which '(' starts a cast and which '<' opens generic arguments.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

/// Returns the grammar's tokens, the last an End. It reports the errors that it meets, mends them and reads on.
Tokens classify(Tokens input, Reporter& reporter);

}  // namespace spvmix::frontend
