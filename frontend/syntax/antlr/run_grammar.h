// The one way into ANTLR, whose types stay within this folder.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend {

/// Parses classified tokens into `result.file`. It reports each syntax error and repairs `tokens`. Throws ParseAborted
/// if the text is past a limit.
void runGrammar(Tokens& tokens, Reporter& reporter, Parse& result);

}  // namespace spvmix::frontend
