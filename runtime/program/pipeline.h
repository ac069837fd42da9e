// A pipeline with all that binding it needs. It is made in full off the render thread.
#pragma once

#include <spvmix/live_program.h>

#include <chrono>

#include "runtime/program/set_layout.h"

namespace spvmix::runtime {

/// Where a constant buffer's or resource's descriptors lie among those of its set.
struct DescriptorPlace {
    uint32_t set = 0;
    uint32_t first = 0;
    uint32_t count = 1;
};

struct PipelineLayout {
    std::vector<std::shared_ptr<SetLayout>> sets;
    /// For each set, the placeholders and samplers that stand until the host sets something. Buffers of values are
    /// null.
    std::vector<std::vector<Descriptor>> defaults;
    std::vector<DescriptorPlace> constantBuffers;  ///< These two are in the order of the reflection.
    std::vector<DescriptorPlace> resources;
    VkShaderStageFlags stages = 0;
    uint32_t pushSize = 0;
    Owned<VkPipelineLayout> handle;
};

struct PipelineObject {
    std::shared_ptr<DeviceState> device;
    Program program;
    bool hasImmutableSamplers = true;
    PipelineLayout layout;
    /// Set if `handle` is that one's. Before Vulkan 1.3, a pipeline needs the layout that it was made with.
    std::shared_ptr<const PipelineObject> compiledAs;
    std::shared_ptr<const Owned<VkPipeline>> handle;
    BufferRef zeroAttributes;  ///< Null unless the mesh lacks something.
    uint32_t zeroAttributeBinding = 0;
    StageMask changedStages = 0;  ///< These two are against the previous pipeline.
    bool changedState = false;
    std::chrono::duration<double, std::milli> driverTime{};

    VkPipelineBindPoint bindPoint() const {
        if ((layout.stages & VK_SHADER_STAGE_RAYGEN_BIT_KHR) != 0) return VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
        return layout.stages == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                            : VK_PIPELINE_BIND_POINT_GRAPHICS;
    }
};

PipelineLayout createLayout(DeviceState& device, const Program& program, const PipelineState& state);

/// Finds a stage's entry point. Returns null if the program lacks the stage.
const EntryPoint* findStage(const Reflection& reflection, Stage stage);

/// Visits each member of every constant buffer, and of the push constants.
template <class Visit>
void forEachMember(const Reflection& reflection, Visit visit) {
    for (const ConstantBuffer& buffer : reflection.constantBuffers) {
        for (const BufferMember& member : buffer.members) visit(member);
    }
    if (!reflection.pushConstants) return;
    for (const BufferMember& member : reflection.pushConstants->members) visit(member);
}

/// How many vertices make one of the primitives that the program takes by default.
uint32_t verticesPerPrimitive(const Reflection& reflection);

/// How many locations an attribute or target takes.
uint32_t locationCount(const ValueType& type);

}  // namespace spvmix::runtime
