// How much stack SPIRV-Tools and SPIRV-Cross get. Both recurse along a module's code, so it grows with the module.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp>

#include "support/stack.h"

namespace spvmix::backend {

/// The validator and the optimiser may follow each instruction to the next.
inline size_t toolsStackBytes(std::span<const uint32_t> words) {
    constexpr size_t kBytesPerWord = 128;
    return ir::kWalkStackBytes + words.size() * kBytesPerWord;
}

/// SPIRV-Cross goes a level deeper for each block that follows another, with frames of up to 5 KiB.
inline size_t crossStackBytes(std::span<const uint32_t> words) {
    constexpr size_t kBytesPerBlock = 8192;
    constexpr uint32_t kLabelWord = 2U << spv::WordCountShift | spv::OpLabel;
    return toolsStackBytes(words) +
           kBytesPerBlock * static_cast<size_t>(std::count(words.begin(), words.end(), kLabelWord));
}

}  // namespace spvmix::backend
