// "Did you mean".
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spvmix::ir {

/// The candidate that `name` is most likely a slip for, or nothing if none is close. The candidates' order is
/// irrelevant.
std::string closestName(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace spvmix::ir
