// The codes of the back end's diagnostics.
#pragma once

#include <string_view>

namespace spvmix::backend::codes {

// A module is not valid SPIR-V.
inline constexpr std::string_view kInvalidModule = "invalid-module";

}  // namespace spvmix::backend::codes
