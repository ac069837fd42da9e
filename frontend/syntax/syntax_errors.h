// What the parser knows about a syntax error, and how the error is worded.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"

namespace spvmix::frontend {

struct SyntaxError {
    /// What the parser was reading, where that decides the repair.
    enum class Within : uint8_t { Other, File, Body, ShaderHeader, FunctionHeader, Parameters, Attributes, MemberName };

    size_t found = 0;  // The index of the token that the grammar cannot take.
    size_t start = 0;  // The index at which the statement, declaration or clause around it starts.
    Within within = Within::Other;
    std::bitset<size_t(TokenKind::Hash)> expected;

    bool expects(TokenKind kind) const { return expected[size_t(kind)]; }
};

void report(const SyntaxError& error, const Tokens& tokens, Reporter& reporter);

}  // namespace spvmix::frontend
