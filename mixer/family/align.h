#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace spvmix::mixer {

struct Alignment {
    size_t columnCount = 0;
    std::vector<std::vector<uint32_t>> columns;  // By sequence and item. They rise along each sequence.
};

/// Puts the items of several sequences into few columns. Items of one kind share a column wherever their order allows,
/// and so do kinds that stand in for each other: those of which every sequence has exactly one, at the same place.
Alignment align(std::span<const std::vector<std::string>> kinds);

}  // namespace spvmix::mixer
