#include "backend/cross/slots.h"

#include <algorithm>

namespace spvmix::backend {

std::vector<Descriptor> descriptorsOf(const Reflection& reflection) {
    std::vector<Descriptor> all;
    for (const ConstantBuffer& buffer : reflection.constantBuffers) {
        if (buffer.stages) all.push_back({buffer.name, nullptr, buffer.stages, false, buffer.set, buffer.binding});
    }
    for (const Resource& resource : reflection.resources) {
        if (resource.stages)
            all.push_back({resource.key, &resource, resource.stages, false, resource.set, resource.binding});
    }
    std::stable_sort(all.begin(), all.end(), [](const Descriptor& a, const Descriptor& b) {
        return std::pair(a.set, a.binding) < std::pair(b.set, b.binding);
    });
    if (const ConstantBuffer* pushed = reflection.pushConstants; pushed && pushed->stages) {
        all.push_back({pushed->name, nullptr, pushed->stages, true});
    }
    return all;
}

bool Slots::isCombined(const Descriptor& descriptor) const {
    if (!descriptor.resource || (target_ != Target::Glsl && target_ != Target::Essl)) return false;
    return descriptor.resource->kind == ResourceKind::Sampler || descriptor.resource->kind == ResourceKind::Texture;
}

SlotClass Slots::classOf(const Descriptor& descriptor) const {
    const Resource* resource = descriptor.resource;
    if (!resource) return target_ == Target::Msl ? SlotClass::Buffer : SlotClass::UniformBuffer;
    if (resource->kind == ResourceKind::Sampler) return SlotClass::Sampler;
    const bool isBuffer = resource->kind == ResourceKind::StorageBuffer;
    const bool isImage = resource->kind == ResourceKind::Image || resource->kind == ResourceKind::StorageTexelBuffer;
    if (target_ == Target::Msl) return isBuffer ? SlotClass::Buffer : SlotClass::Texture;
    if (target_ == Target::Hlsl) {
        return isImage || (isBuffer && resource->isWritable) ? SlotClass::UnorderedAccess : SlotClass::Texture;
    }
    if (isBuffer) return SlotClass::StorageBuffer;
    return isImage ? SlotClass::Image : SlotClass::Texture;
}

TargetBinding Slots::take(const Descriptor& descriptor, std::string_view samplerKey) {
    for (const Taken& taken : taken_) {
        if (taken.descriptor == &descriptor && taken.binding.samplerKey == samplerKey) return taken.binding;
    }
    TargetBinding binding{.key = std::string(descriptor.key),
                          .samplerKey = std::string(samplerKey),
                          .slotClass = classOf(descriptor),
                          .count = descriptor.count()};
    uint32_t& next = used_[static_cast<size_t>(binding.slotClass)];
    binding.slot = next;
    next += binding.count;
    taken_.push_back({&descriptor, binding});
    return binding;
}

}  // namespace spvmix::backend
