// Descriptor sets. A set is never changed once written, so frames in flight need no care: a new value takes another.
#pragma once

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

/// The resource that one descriptor refers to. Exactly one member is set.
struct Descriptor {
    BufferRef buffer;
    TextureRef texture;
    SamplerRef sampler;

    explicit operator bool() const { return buffer || texture || sampler; }
    bool operator==(const Descriptor&) const = default;
};

struct Binding {
    uint32_t number = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    uint32_t count = 1;
    SamplerRef immutableSampler;
};

struct DescriptorSet {
    DescriptorSet(std::shared_ptr<SetLayout> owner, VkDescriptorSet set, std::vector<Descriptor> descriptors)
        : layout(std::move(owner)), handle(set), content(std::move(descriptors)) {}
    DescriptorSet(const DescriptorSet&) = delete;
    DescriptorSet& operator=(const DescriptorSet&) = delete;
    ~DescriptorSet();

    std::shared_ptr<SetLayout> layout;
    VkDescriptorSet handle;
    std::vector<Descriptor> content;
};

/// A layout with the pools of its sets. Equal layouts are one object.
class SetLayout : public std::enable_shared_from_this<SetLayout> {
public:
    static std::shared_ptr<SetLayout> get(DeviceState& device, std::vector<Binding> bindings,
                                          VkShaderStageFlags stages);
    SetLayout(GpuRef gpu, std::vector<Binding> bindings, VkShaderStageFlags stages);

    VkDescriptorSetLayout handle() const { return layout_; }
    /// `content` has each element of each binding, in order.
    std::shared_ptr<const DescriptorSet> write(std::vector<Descriptor> content);

private:
    friend struct DescriptorSet;
    VkDescriptorSet take();
    void grow();

    GpuRef gpu_;
    std::vector<Binding> bindings_;
    Owned<VkDescriptorSetLayout> layout_;
    std::mutex mutex_;
    std::vector<Owned<VkDescriptorPool>> pools_;
    std::vector<VkDescriptorSet> free_;
};

}  // namespace spvmix::runtime
