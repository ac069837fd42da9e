// The one way into ANTLR, whose types stay within this folder.
#pragma once

#include "frontend/source/reporter.h"
#include "frontend/syntax/classifier.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend {

/// Parses classified tokens, and fills `result.file` or `result.expression` if there is no error. May throw Abandoned.
void runGrammar(const Tokens& tokens, StartRule rule, Reporter& reporter, Parse& result);

}  // namespace spvmix::frontend
