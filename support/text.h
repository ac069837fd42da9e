// From a file's bytes to its text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spvmix::ir {

/// Takes UTF-8, UTF-16 and Windows-1252 with any line ends, and gives UTF-8 with '\n'. Nothing for binary data.
std::optional<std::string> decodeText(std::string_view bytes);

}  // namespace spvmix::ir
