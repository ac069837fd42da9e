// Reads text that is not Unicode. Code is ASCII in every code page, so one reading, Windows-1252, serves them all but
// for one trap: in Shift-JIS, GBK and Big5 the second byte of a character can be 0x5C. Read as a backslash, it would
// join the next line to a comment, or escape the quote that ends a string.
#pragma once

#include <string_view>

#include "support/text.h"

namespace spvmix::ir {

/// Converts from Windows-1252. A 0x5C that is evidently half of a character becomes U+FFFD. Lines must end in '\n'.
DecodedText decodeLegacyText(std::string_view bytes);

}  // namespace spvmix::ir
