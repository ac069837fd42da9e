// The values of number, character and string tokens.
#pragma once

#include <optional>
#include <string>

#include "frontend/preprocess/token.h"
#include "ir/types/numbers.h"

namespace spvmix::frontend {

/// Of an Integer, Float or Character token. Nothing if it is malformed or needs more than 64 bits.
std::optional<ir::ScannedNumber> readNumber(const Token& token);

/// The text between the quotes, with escapes resolved. One that means nothing is kept, as in a Windows path.
std::string unquote(std::string_view text);

}  // namespace spvmix::frontend
