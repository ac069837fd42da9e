// HLSL's points are one pixel wide. Vulkan wants the size from the last stage before the rasteriser.
#pragma once

#include <spvmix/reflection.h>

#include <cstdint>
#include <span>
#include <vector>

namespace spvmix::runtime {

/// A copy of the module in which `stage`, which has no point size, writes the size 1.
std::vector<uint32_t> withPointSize(std::span<const uint32_t> words, Stage stage);

}  // namespace spvmix::runtime
