// Descriptor sets and their layouts. A set is never changed while a frame uses it, so frames in flight need no care.
#pragma once

#include "runtime/vulkan/texture.h"

namespace spvmix::runtime {

struct SamplerObject : Owned<VkSampler> {
    SamplerState state;
};

using SamplerRef = std::shared_ptr<const SamplerObject>;

/// The resource that one descriptor refers to: a buffer, or a texture, a sampler or both.
struct Descriptor {
    BufferRef buffer;
    TextureRef texture;
    SamplerRef sampler;
    uint32_t size = 0;  ///< Of the buffer's start that shaders see, or zero for all of it.

    bool operator==(const Descriptor&) const = default;
};

struct Binding {
    uint32_t number = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    uint32_t count = 1;
    SamplerRef immutableSampler;
};

/// A layout with the pools of its sets. Equal layouts are one object. A set's content has each element of each binding,
/// in order.
class SetLayout {
public:
    static std::shared_ptr<SetLayout> get(DeviceState& device, std::vector<Binding> bindings,
                                          VkShaderStageFlags stages);
    SetLayout(GpuRef gpu, std::vector<Binding> bindings, VkShaderStageFlags stages);

    VkDescriptorSetLayout handle() const { return layout_; }
    uint32_t descriptorCount() const { return starts_.back(); }
    /// The place among the bindings of the one that holds a descriptor.
    size_t bindingOf(uint32_t index) const;

private:
    friend class DescriptorSet;
    VkDescriptorSet take();
    void giveBack(VkDescriptorSet set);
    void grow();
    void write(VkDescriptorSet set, std::span<const Descriptor> content, std::span<const uint32_t> indices) const;

    GpuRef gpu_;
    std::vector<Binding> bindings_;
    std::vector<uint32_t> starts_{0};  ///< Of each binding in the content, and then the end.
    Owned<VkDescriptorSetLayout> layout_;
    std::mutex mutex_;
    std::vector<Owned<VkDescriptorPool>> pools_;
    std::vector<VkDescriptorSet> free_;
};

/// A set, which keeps alive what it refers to. Any thread may call `unpin`; the rest is for one thread at a time.
class DescriptorSet {
public:
    /// Nothing is written until `update`.
    explicit DescriptorSet(std::shared_ptr<SetLayout> layout);
    DescriptorSet(const DescriptorSet&) = delete;
    DescriptorSet& operator=(const DescriptorSet&) = delete;
    ~DescriptorSet() { layout_->giveBack(handle_); }

    VkDescriptorSet handle() const { return handle_; }
    /// What it was last updated with. Only for a set that has no stale entries.
    const std::vector<Descriptor>& content() const { return content_; }

    /// Notes that the next `update` must write a descriptor, whose old resource is let go once no frame uses the set.
    /// Returns false once a new set would take fewer writes.
    bool markStale(uint32_t index);
    /// Writes the stale descriptors. Returns false, and does nothing, if a frame uses the set.
    bool update(std::span<const Descriptor> content);

    /// Counts a frame as a user, and returns whether it is a new one. `frame` identifies one recording.
    bool pin(uint64_t frame);
    void unpin();

private:
    std::shared_ptr<SetLayout> layout_;
    VkDescriptorSet handle_;
    uint64_t lastFrame_ = 0;

    std::mutex mutex_;
    std::vector<Descriptor> content_;
    std::vector<uint32_t> stale_;
    uint32_t pins_ = 0;
};

}  // namespace spvmix::runtime
