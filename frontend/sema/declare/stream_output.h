#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/fragment/declarations.h"

namespace spvmix::frontend::sema {

/// Reads the text of a `[StreamOutput]`, such as "SV_Position.xyz; $SKIP.x; 1:NORMAL". Returns what is wrong with it,
/// or nothing.
std::string parseStreamOutput(std::string_view text, std::vector<ir::StreamOutputEntry>& entries);

}  // namespace spvmix::frontend::sema
