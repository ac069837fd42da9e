// From a file's bytes to its text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spvmix::ir {

struct DecodedText {
    std::string text;  // UTF-8, with '\n' at the end of each line.
    /// The first line whose last byte could be either a backslash or half of a character, or 0. Only a file that is
    /// not Unicode can have one.
    uint32_t ambiguousLine = 0;
};

/// Takes UTF-8 and UTF-16 with any line ends, and reads other text as Windows-1252. Returns nothing for binary data.
std::optional<DecodedText> decodeText(std::string_view bytes);

}  // namespace spvmix::ir
