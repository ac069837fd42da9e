// Reading a decimal number, whatever the locale.
#pragma once

#include <charconv>

namespace spvmix {

/// As `std::from_chars`, which libc++ has for `double` only from version 20.
std::from_chars_result scanReal(const char* first, const char* last, double& value);

}  // namespace spvmix
