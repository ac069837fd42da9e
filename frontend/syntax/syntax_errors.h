// How a syntax error is worded, and where parsing goes on after it.
#pragma once

#include <functional>

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

/// Reports that `tokens[found]` is none of the kinds that the grammar would take there.
void reportUnexpected(const Tokens& tokens, size_t found, const std::function<bool(TokenKind)>& isExpected,
                      Reporter& reporter);

/// The index after the declaration or statement that starts at `start` and has an error at `fault`.
size_t findResumption(const Tokens& tokens, size_t start, size_t fault);

}  // namespace spvmix::frontend
