// The descriptor sets and push constants of a pipeline.
#pragma once

#include <spvmix/live_program.h>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

/// Stands for the push constants where a set's number is expected.
inline constexpr uint32_t kPushConstantPart = UINT32_MAX;
/// The elements of a longer array of buffers share one placeholder.
inline constexpr uint32_t kMostProvidedBuffers = 64;

/// Where a constant buffer's or resource's descriptors lie among those of its set.
struct DescriptorPlace {
    uint32_t set = 0;
    uint32_t first = 0;
    uint32_t count = 0;      ///< Zero in a set of the host's.
    bool isDynamic = false;  ///< Of a constant buffer: whether it goes into the ring.
};

/// One descriptor set, or the push constants.
struct LayoutPart {
    /// The same object for all parts that the same values would fill alike.
    std::shared_ptr<const uint64_t> signature;
    uint64_t onlyGroup = 0;  ///< The hash of its group's name, or zero if it has several.
    VkDescriptorSetLayout handle = VK_NULL_HANDLE;
    std::shared_ptr<SetLayout> layout;  ///< Null for a set of the host's, and for the push constants.
    uint32_t offsetCount = 0;
    /// For each binding, the placeholder or sampler that stands until the host sets something. Buffers of values are
    /// null.
    std::vector<Descriptor> defaults;
    std::vector<std::string_view> groups;  ///< None if the program does not use the part.
};

/// Equal layouts are one object.
struct LayoutObject {
    std::vector<std::shared_ptr<SetLayout>> sets;
    Owned<VkPipelineLayout> handle;
};

struct PipelineLayout {
    LayoutPart pushConstants;
    std::vector<DescriptorPlace> constantBuffers;  ///< These two are in the order of the reflection.
    std::vector<DescriptorPlace> resources;
    std::shared_ptr<const LayoutObject> object;

    // Each bind reads the rest.
    std::vector<LayoutPart> sets;
    VkPipelineLayout handle = VK_NULL_HANDLE;
    SetMask usedSets = 0;
    SetMask ourSets = 0;  ///< Those of the used ones that are not the host's.
    VkShaderStageFlags stages = 0;
    uint32_t pushSize = 0;
    uint32_t ringSize = 0;  ///< The most that one bind writes to the ring.
    /// Where each set's dynamic offsets start among those of all sets, and then their count.
    std::array<uint16_t, kMostSets + 1> firstOffsets{};

    VkPipelineBindPoint bindPoint() const {
        if ((stages & VK_SHADER_STAGE_RAYGEN_BIT_KHR) != 0) return VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
        return stages == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    }
};

PipelineLayout createLayout(DeviceState& device, const Program& program, const PipelineState& state);

}  // namespace spvmix::runtime
