// Settles, in one pass, what the grammar could otherwise decide only by looking far ahead: which words are keywords
// where they stand, which name starts a declaration, which '(' starts a cast and which '<' opens generic arguments.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

enum class StartRule : uint8_t { File, Expression };

/// Appends the grammar's tokens to `output`, the last an End. Throws Abandoned if brackets nest too deeply.
void classify(Tokens input, StartRule rule, Reporter& reporter, Tokens& output);

}  // namespace spvmix::frontend
