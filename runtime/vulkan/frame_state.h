// What one command buffer uses, and what it has bound.
#pragma once

#include <array>

#include "runtime/vulkan/set_layout.h"
#include "runtime/vulkan/uniform_ring.h"

namespace spvmix::runtime {

class BoundValues;
class ScopeState;
struct PipelineObject;

/// A bit for each set number.
using SetMask = uint32_t;
inline constexpr uint32_t kMostSets = 32;

/// A count of changes, with the value that a frame last saw.
struct Watch {
    static constexpr uint64_t kUnchanging = 0;
    static constexpr uint64_t kNeverSeen = UINT64_MAX;

    const uint64_t* version = &kUnchanging;
    uint64_t seen = kUnchanging;

    bool hasChanged() const { return *version != seen; }
};

/// One of our sets in a command buffer, or its push constants.
struct BoundPart {
    Watch watch;  ///< Of a set's descriptors, or of the bytes of the push constants.
    BoundValues* source = nullptr;
    bool isScoped = false;  ///< Otherwise the source is the program's own values.
    uint64_t owner = 0;     ///< The identity of the values that the part was loaded from, or zero.
};

/// The constant buffer behind one dynamic offset.
struct BoundBuffer {
    Watch watch;
    std::span<const std::byte> bytes;
    SetMask set = 0;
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
        unrecordedSets = ~SetMask{};
        pushConstants.owner = 0;
    }
    /// Makes the next bind look again for the scopes and sets of the host that it should use.
    void forgetSources() {
        knowsScopes = false;
        program = 0;
    }
    /// Goes on to an empty chunk of the ring.
    void takeUniformChunk();

    std::shared_ptr<DeviceState> device;
    const Gpu& gpu;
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
    bool knowsScopes = false;  ///< Whether the parts know which of that pipeline's sets come from scopes and the host.
    uint64_t program = 0;      ///< The identity of the values that the other parts point to, or zero.
    VkPipeline recordedPipeline = VK_NULL_HANDLE;
    BoundPart pushConstants;

    /// What each set number should have, as vkCmdBindDescriptorSets takes it.
    std::array<VkDescriptorSet, kMostSets> setHandles{};
    std::vector<uint32_t> dynamicOffsets;
    std::vector<BoundBuffer> buffers;  ///< One for each of those.
    std::array<BoundPart, kMostSets> sets{};
    SetMask unrecordedSets = 0;
    SetMask compatibleSets = 0;  ///< Those that have been bound with a layout that suits that pipeline.
};

}  // namespace spvmix::runtime
