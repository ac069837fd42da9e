// "Did you mean".
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spvmix::ir {

/// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`, whatever their case.
size_t editDistance(std::string_view a, std::string_view b);

/// The candidate that `name` is most likely a slip for, or nothing if none is close. The candidates' order is
/// irrelevant.
std::string closestName(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace spvmix::ir
