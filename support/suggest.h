// "Did you mean".
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::ir {

/// How many insertions, deletions, replacements and swaps of neighbours turn `a` into `b`, whatever their case.
size_t editDistance(std::string_view a, std::string_view b);

/// The candidate that `name` is most likely a slip for, or nothing if none is close. The candidates' order is
/// irrelevant.
std::string closestName(std::string_view name, std::span<const std::string_view> candidates);

/// Candidates for many calls of `closestName`, each of which takes a bounded time. In a list of thousands it tries only
/// the names that start or end most like the one asked for.
class NameList {
public:
    explicit NameList(std::vector<std::string_view> names = {});

    std::string closestTo(std::string_view name) const;

private:
    std::vector<std::string_view> byStart_;
    std::vector<std::string_view> byEnd_;
};

}  // namespace spvmix::ir
