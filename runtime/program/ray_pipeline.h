// Has the driver compile a ray-tracing program.
#pragma once

#include "runtime/program/pipeline.h"

namespace spvmix::runtime {

/// Those of the state, or else one for each closest-hit shader.
std::vector<HitGroup> hitGroupsOf(const Reflection& reflection, const PipelineState& state);

/// `stages` has an item for each entry point of the program.
VkPipeline compileRayTracing(const PipelineObject& pipeline, const PipelineState& state,
                             std::span<const VkPipelineShaderStageCreateInfo> stages);

VkPhysicalDeviceRayTracingPipelinePropertiesKHR rayTracingLimits(const Gpu& gpu);

}  // namespace spvmix::runtime
