// What one command buffer uses, and what it has bound.
#pragma once

#include <array>

#include "runtime/vulkan/set_layout.h"
#include "runtime/vulkan/uniform_ring.h"

namespace spvmix::runtime {

class BoundValues;
class ScopeState;
struct PipelineObject;

/// The dynamic offsets of one descriptor set.
struct DynamicOffsets {
    static constexpr uint32_t kMost = 16;

    uint32_t count = 0;
    std::array<uint32_t, kMost> values{};

    bool operator==(const DynamicOffsets&) const = default;
};

/// One set number of a command buffer, or its push constants.
struct BoundPart {
    BoundValues* scoped = nullptr;  ///< A scope's values, or null for the program's own.
    bool isOurs = false;            ///< Not a set of the host's, nor a number that the program leaves out.
    bool isRecorded = false;
    uint64_t owner = 0;  ///< The values that the rest was taken from, and their clock at that time.
    uint64_t time = 0;
    VkDescriptorSet set = VK_NULL_HANDLE;
    DynamicOffsets offsets;
};

struct UsedScope {
    std::shared_ptr<ScopeState> scope;
    const void* lastSignature = nullptr;  ///< These two save the next program a look-up.
    BoundValues* lastValues = nullptr;
};

struct UsedHostSet {
    uint32_t number = 0;
    VkDescriptorSet set = VK_NULL_HANDLE;
    std::vector<uint32_t> offsets;
};

struct FrameState {
    explicit FrameState(std::shared_ptr<DeviceState> owner);
    FrameState(const FrameState&) = delete;
    FrameState& operator=(const FrameState&) = delete;
    ~FrameState();

    /// Lets go of what the last recording used.
    void restart(VkCommandBuffer next);
    /// Keeps a set from changing until the next `restart`.
    void hold(const std::shared_ptr<DescriptorSet>& set);
    void forgetBinds() {
        recordedPipeline = VK_NULL_HANDLE;
        pushConstants.isRecorded = false;
        for (BoundPart& set : sets) set.isRecorded = false;
    }
    /// Goes on to an empty chunk of the ring.
    void takeUniformChunk();

    std::shared_ptr<DeviceState> device;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    std::vector<std::shared_ptr<const void>> kept;
    std::vector<Upload> uploads;  ///< Recorded, and not known to have been submitted.

    uint64_t recording = 0;  ///< Unique on the device. It also changes when the ring moves to another buffer.
    UniformWriter uniforms;
    std::vector<std::shared_ptr<DescriptorSet>> heldSets;
    /// Those of the recording before. A host that goes through the same textures in each frame finds their sets again.
    std::vector<std::shared_ptr<DescriptorSet>> recentSets;

    std::vector<UsedScope> scopes;
    std::vector<UsedHostSet> hostSets;  ///< Entries stay for their memory, with a null set.
    bool skipsRepeatedBinds = false;

    const PipelineObject* pipeline = nullptr;  ///< Of the last bind. It is in `kept`.
    bool knowsSources = false;                 ///< Whether the parts know where that pipeline's values come from.
    VkPipeline recordedPipeline = VK_NULL_HANDLE;
    BoundPart pushConstants;
    std::vector<BoundPart> sets;
};

}  // namespace spvmix::runtime
