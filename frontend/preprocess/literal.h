// The values of number, character and string tokens.
#pragma once

#include <optional>
#include <string>

#include "frontend/preprocess/token.h"
#include "frontend/syntax/ast.h"

namespace spvmix::frontend {

struct NumberLiteral {
    bool isFloat = false;
    ast::Suffix suffix = ast::Suffix::None;
    uint64_t integer = 0;
    double real = 0;
};

/// Of an Integer, Float or Character token. Nothing if it is malformed or needs more than 64 bits.
std::optional<NumberLiteral> readNumber(const Token& token);

/// The text between the quotes, with escapes resolved. One that means nothing is kept, as in a Windows path.
std::string unquote(std::string_view text);

}  // namespace spvmix::frontend
