// The codes of the tools' diagnostics.
#pragma once

#include <string_view>

namespace spvmix::tools::codes {

// The system refused to watch a folder, so edits there go unnoticed.
inline constexpr std::string_view kCannotWatch = "cannot-watch";

}  // namespace spvmix::tools::codes
