// Rewrites of the preprocessor's tokens that need no knowledge of the grammar.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend {

/// Replaces `MemberName` parameters in the base list and body of the shader that `options` names.
void substituteMemberNames(Tokens& tokens, const ParseOptions& options, Arena& arena, Reporter& reporter);

/// Marks reserved words, joins neighbouring strings, turns `unsigned int` into `uint`, and joins a name and the
/// namespaces before it into one identifier.
void normalise(Tokens& tokens, Arena& arena);

}  // namespace spvmix::frontend
