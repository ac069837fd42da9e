// Allocates, writes and recycles descriptor sets.
#include "runtime/vulkan/set_layout.h"

#include <algorithm>
#include <numeric>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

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
        starts_.push_back(starts_.back() + binding.count);
        described.push_back({binding.number, binding.type, binding.count, stages});
        if (binding.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            described.back().stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT;
        if (!binding.immutableSampler) continue;
        described.back().pImmutableSamplers = samplers.emplace_back(binding.count, *binding.immutableSampler).data();
    }
    layout_ =
        make(gpu_, gpu_->vkCreateDescriptorSetLayout, gpu_->vkDestroyDescriptorSetLayout,
             {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, countOf(described), described.data()},
             "create a descriptor set layout");
}

size_t SetLayout::bindingOf(uint32_t index) const {
    return std::upper_bound(starts_.begin(), starts_.end(), index) - starts_.begin() - 1;
}

void SetLayout::write(VkDescriptorSet set, std::span<const Descriptor> content,
                      std::span<const uint32_t> indices) const {
    struct Infos {
        VkDescriptorImageInfo image;
        VkDescriptorBufferInfo buffer;
        VkWriteDescriptorSetAccelerationStructureKHR scene;
    };
    std::vector<Infos> infos(indices.size());
    std::vector<VkWriteDescriptorSet> writes;
    writes.reserve(indices.size());
    for (const uint32_t index : indices) {
        const size_t place = bindingOf(index);
        const Binding& binding = bindings_[place];
        if (binding.immutableSampler) continue;
        const auto& [buffer, texture, sampler, size] = content[index];
        if (texture && (texture->owner ? texture->owner : texture)->awaitsUpload) {
            fail(codes::kPendingUpload,
                 "a texture or pipeline that was made after the frame began can be used from the next");
        }
        if (!texture && binding.type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
            fail(codes::kInvalidResource, "the input attachment at binding {} has not been set", binding.number);
        Infos& info = infos[writes.size()];
        if (texture) info.image = {VK_NULL_HANDLE, texture->view, texture->layout};
        if (sampler) info.image.sampler = *sampler;
        if (buffer) info.buffer = buffer->range;
        if (size != 0) info.buffer.range = size;
        writes.push_back({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding.number, index - starts_[place],
                          1, binding.type, &info.image, &info.buffer, buffer ? &buffer->view : nullptr});
        if (binding.type != VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) continue;
        if (!buffer)
            fail(codes::kInvalidResource, "the acceleration structure at binding {} has not been set", binding.number);
        info.scene = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &buffer->scene};
        writes.back().pNext = &info.scene;
    }
    gpu_->vkUpdateDescriptorSets(gpu_->device, countOf(writes), writes.data(), 0, nullptr);
}

void SetLayout::giveBack(VkDescriptorSet set) {
    const std::lock_guard lock(mutex_);
    free_.push_back(set);
}

VkDescriptorSet SetLayout::take() {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) grow();
    VkDescriptorSet set = free_.back();
    free_.pop_back();
    return set;
}

void SetLayout::grow() {
    constexpr uint32_t kDescriptorsPerPool = 8192;
    const uint32_t count =
        std::clamp(kDescriptorsPerPool / descriptorCount(), 1U, 8U << std::min<size_t>(pools_.size(), 7));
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

DescriptorSet::DescriptorSet(std::shared_ptr<SetLayout> layout)
    : layout_(std::move(layout)),
      handle_(layout_->take()),
      content_(layout_->descriptorCount()),
      stale_(content_.size()) {
    std::iota(stale_.begin(), stale_.end(), 0);
}

bool DescriptorSet::markStale(uint32_t index) {
    const std::lock_guard lock(mutex_);
    if (pins_ == 0) content_[index] = {};
    stale_.push_back(index);
    return stale_.size() <= content_.size();
}

bool DescriptorSet::update(std::span<const Descriptor> content) {
    const std::lock_guard lock(mutex_);
    if (stale_.empty()) return true;
    if (pins_ != 0) return false;
    std::sort(stale_.begin(), stale_.end());
    stale_.erase(std::unique(stale_.begin(), stale_.end()), stale_.end());
    layout_->write(handle_, content, stale_);
    for (const uint32_t index : stale_) content_[index] = content[index];
    stale_.clear();
    return true;
}

bool DescriptorSet::pin(uint64_t frame) {
    if (std::exchange(lastFrame_, frame) == frame) return false;
    const std::lock_guard lock(mutex_);
    ++pins_;
    return true;
}

void DescriptorSet::unpin() {
    const std::lock_guard lock(mutex_);
    if (--pins_ != 0) return;
    for (const uint32_t index : stale_) content_[index] = {};
}

}  // namespace spvmix::runtime
