// Has the driver compile a graphics pipeline, whole or from libraries.
#pragma once

#include "runtime/program/recipe.h"

namespace spvmix::runtime {

/// Fails unless the program can draw with this state.
void checkDrawable(const Gpu& gpu, const Reflection& reflection, const PipelineState& state);

/// `parts` is zero for a whole pipeline, and otherwise makes a library of those of `stages` that belong in it.
VkPipeline compileGraphics(const Recipe& recipe, std::span<const VkPipelineShaderStageCreateInfo> stages,
                           VkGraphicsPipelineLibraryFlagsEXT parts = 0);

VkPipeline linkLibraries(DeviceState& device, std::span<const VkPipeline> libraries, VkPipelineLayout layout,
                         bool optimises);

/// Whether a pipeline of libraries is worth making again as a whole. A processor's driver makes its machine code only
/// at the first draw, and would do so twice.
inline bool gainsByOptimising(const Gpu& gpu) {
    return gpu.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
}

}  // namespace spvmix::runtime
