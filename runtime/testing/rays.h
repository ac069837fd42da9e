// What a case needs to trace rays: acceleration structures, and the table of a pipeline's shaders.
#pragma once

#include <spvmix/live_program.h>

#include "runtime/parameters/literal.h"
#include "runtime/testing/header.h"
#include "runtime/vulkan/buffer.h"

namespace spvmix::runtime {

/// A top-level structure with an instance for each triangle or box of `content`, which may be null.
class Scene {
public:
    Scene(const Device& device, const Literal* content);

    VkAccelerationStructureKHR handle() const { return structures_.back(); }

private:
    VkAccelerationStructureInstanceKHR addInstance(const Device& device, const Literal& item);
    /// Returns the address of the new structure.
    VkDeviceAddress build(const Device& device, const VkAccelerationStructureGeometryKHR& geometry, uint32_t count);
    VkDeviceAddress keep(const GpuRef& gpu, std::span<const std::byte> content);

    std::vector<BufferRef> buffers_;
    std::vector<Owned<VkAccelerationStructureKHR>> structures_;
};

/// Takes the parameter `hitgroups`.
std::vector<HitGroup> takeHitGroups(CaseHeader& header);

/// Runs the first ray generation shader for each point of `size`. `state` is what the pipeline was made with.
void traceRays(const Device& device, LiveProgram& program, const PipelineState& state, std::array<uint32_t, 3> size);

}  // namespace spvmix::runtime
