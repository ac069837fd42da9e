// Allocates, writes and recycles descriptor sets.
#include "runtime/program/set_layout.h"

#include <algorithm>

namespace spvmix::runtime {

DescriptorSet::~DescriptorSet() {
    const std::lock_guard lock(layout->mutex_);
    layout->free_.push_back(handle);
}

std::shared_ptr<SetLayout> SetLayout::get(DeviceState& device, std::vector<Binding> bindings,
                                          VkShaderStageFlags stages) {
    std::string key = keyOf(stages);
    for (const Binding& binding : bindings) {
        const VkSampler sampler = binding.immutableSampler ? *binding.immutableSampler->address() : VK_NULL_HANDLE;
        key += keyOf(binding.number, binding.type, binding.count, sampler);
    }
    return device.setLayouts.get(key,
                                 [&] { return std::make_shared<SetLayout>(device.gpu, std::move(bindings), stages); });
}

SetLayout::SetLayout(GpuRef gpu, std::vector<Binding> bindings, VkShaderStageFlags stages)
    : gpu_(std::move(gpu)), bindings_(std::move(bindings)) {
    std::vector<VkDescriptorSetLayoutBinding> described;
    std::vector<std::vector<VkSampler>> samplers;
    for (const Binding& binding : bindings_) {
        described.push_back({binding.number, binding.type, binding.count, stages});
        if (!binding.immutableSampler) continue;
        described.back().pImmutableSamplers = samplers.emplace_back(binding.count, *binding.immutableSampler).data();
    }
    layout_ =
        make(gpu_, gpu_->vkCreateDescriptorSetLayout, gpu_->vkDestroyDescriptorSetLayout,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, countOf(described), described.data()},
             "create a descriptor set layout");
}

std::shared_ptr<const DescriptorSet> SetLayout::write(std::vector<Descriptor> content) {
    auto set = std::make_shared<DescriptorSet>(shared_from_this(), take(), std::move(content));
    std::vector<VkWriteDescriptorSet> writes;
    std::vector<VkDescriptorImageInfo> images(set->content.size());
    std::vector<VkWriteDescriptorSetAccelerationStructureKHR> scenes(images.size());
    writes.reserve(images.size());
    size_t next = 0;
    for (const Binding& binding : bindings_) {
        for (uint32_t element = 0; element < binding.count; ++element, ++next) {
            if (binding.immutableSampler) continue;
            const auto& [buffer, texture, sampler] = set->content[next];
            if (texture) images[next] = {VK_NULL_HANDLE, texture->view, texture->layout};
            if (sampler) images[next].sampler = *sampler;
            writes.push_back({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set->handle, binding.number, element, 1,
                              binding.type, &images[next], buffer ? &buffer->range : nullptr,
                              buffer ? &buffer->view : nullptr});
            if (binding.type != VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) continue;
            if (!buffer)
                fail(codes::kInvalidResource, "the acceleration structure at binding {} has not been set",
                     binding.number);
            scenes[next] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1,
                            &buffer->scene};
            writes.back().pNext = &scenes[next];
        }
    }
    gpu_->vkUpdateDescriptorSets(gpu_->device, countOf(writes), writes.data(), 0, nullptr);
    return set;
}

VkDescriptorSet SetLayout::take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) grow();
    VkDescriptorSet set = free_.back();
    free_.pop_back();
    return set;
}

void SetLayout::grow() {
    const uint32_t count = 8U << std::min<size_t>(pools_.size(), 7);
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(bindings_.size());
    for (const Binding& binding : bindings_) sizes.push_back({binding.type, binding.count * count});
    pools_.push_back(
        make(gpu_, gpu_->vkCreateDescriptorPool, gpu_->vkDestroyDescriptorPool,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, count, countOf(sizes), sizes.data()},
             "create a descriptor pool"));
    const std::vector<VkDescriptorSetLayout> layouts(count, layout_);
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pools_.back(),
                                           count, layouts.data()};
    std::vector<VkDescriptorSet> sets(count);
    check(gpu_->vkAllocateDescriptorSets(gpu_->device, &info, sets.data()), "allocate descriptor sets");
    free_ = std::move(sets);
}

}  // namespace spvmix::runtime
