// Mends the tokens round a syntax error, so that the parser can read the file again and get past it. A repair keeps as
// much as it can: it first supplies what is missing, then gives up one argument or header, and last the statement or
// declaration. What it gives up becomes an Error node.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/syntax/syntax_errors.h"

namespace spvmix::frontend {

/// Whether the error only shows that an earlier repair was not enough.
bool followsRepair(const SyntaxError& error, const Tokens& tokens);

/// Changes the tokens at the error. The parser may fail there again, and then gets a coarser repair.
void repair(const SyntaxError& error, Tokens& tokens);

/// A token with no text, placed at the end of `previous`.
Token repairToken(TokenKind kind, const Token& previous);

/// The place just after a token.
ir::Location endOf(const Token& token, uint16_t length);

/// Whether two tokens stand on different lines.
bool areApart(const Token& first, const Token& second);

}  // namespace spvmix::frontend
