// Turns a reflection into descriptor set layouts, with a placeholder for every resource.
#include <algorithm>

#include "ir/types/stage_traits.h"
#include "runtime/program/compared_textures.h"
#include "runtime/program/pipeline.h"
#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

constexpr size_t kPlaceholderBufferSize = 1024;

VkDescriptorType descriptorTypeOf(const Resource& resource) {
    switch (resource.kind) {
        case ResourceKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
        case ResourceKind::Texture: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        case ResourceKind::Image: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        case ResourceKind::TexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
        case ResourceKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
        case ResourceKind::StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case ResourceKind::ConstantBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        case ResourceKind::InputAttachment:
            fail(codes::kDeviceLimit, "the input attachment '{}' cannot be bound", resource.key);
        default: return VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    }
}

// White, which leaves alone whatever it multiplies.
TextureRef placeholderTexture(DeviceState& device, const Resource& resource, bool isCompared) {
    const bool isFloat = resource.element.scalar == Scalar::Float;

    const Format& format = isFloat ? *findFormat(isCompared ? VK_FORMAT_D16_UNORM : VK_FORMAT_R8G8B8A8_UNORM)
                                   : wideFormat(resource.element.scalar);
    const std::string key = keyOf(format.vulkan, resource.shape, resource.isLayered, resource.isMultisampled);
    return device.placeholderTextures.get(key, [&] {
        std::vector<std::byte> texel(format.texelSize);
        for (uint32_t channel = 0; channel < format.channels; ++channel) format.encode(texel.data(), channel, 1);
        constexpr VkComponentSwizzle kRed = VK_COMPONENT_SWIZZLE_R;
        const VkComponentMapping allRed{kRed, kRed, kRed, kRed};
        return createTexture(device, describeFor(resource, format.vulkan), texel,
                             device.gpu->hasInFull("imageViewFormatSwizzle") ? allRed : VkComponentMapping{});
    });
}

// What shaders can write has the key in its identity: writes to one placeholder must not show in another.
Descriptor placeholder(DeviceState& device, const Resource& resource, bool isCompared) {
    const VkFormat format = formatFor(resource).vulkan;
    const auto identity = [&] {
        return keyOf(format, resource.kind, resource.shape, resource.isLayered, resource.isMultisampled) +
               std::string(resource.key);
    };
    switch (resource.kind) {
        case ResourceKind::Sampler:
            return {.sampler = getSampler(device, resource.samplerState ? *resource.samplerState : SamplerState{},
                                          resource.isComparison)};
        case ResourceKind::Texture: return {.texture = placeholderTexture(device, resource, isCompared)};
        case ResourceKind::Image:
            return {.texture = device.placeholderTextures.get(
                        identity(), [&] { return createTexture(device, describeFor(resource, format), {}); })};
        case ResourceKind::TexelBuffer:
        case ResourceKind::StorageTexelBuffer:
            return {.buffer = device.placeholderBuffers.get(
                        identity(), [&] { return createBuffer(device.gpu, kPlaceholderBufferSize, format); })};
        default: return {};
    }
}

struct Entry {
    uint32_t set;
    Binding binding;
    Descriptor initial;
    DescriptorPlace* place;
};

// In the order of set and binding.
std::vector<Entry> listEntries(DeviceState& device, const Program& program, const PipelineState& state,
                               PipelineLayout& layout) {
    const Reflection& reflection = program.reflection();
    const std::vector<bool> isCompared = findComparedTextures(program);
    layout.constantBuffers.resize(reflection.constantBuffers.size());
    layout.resources.resize(reflection.resources.size());
    std::vector<Entry> entries;
    for (size_t i = 0; i < reflection.constantBuffers.size(); ++i) {
        const ConstantBuffer& buffer = reflection.constantBuffers[i];
        entries.push_back({buffer.set, {.number = buffer.binding}, {}, &layout.constantBuffers[i]});
    }
    for (size_t i = 0; i < reflection.resources.size(); ++i) {
        const Resource& resource = reflection.resources[i];
        Entry entry{resource.set,
                    {resource.binding, descriptorTypeOf(resource),
                     resource.count != 0 ? resource.count : std::max(state.unsizedArrayLength, 1U)},
                    placeholder(device, resource, isCompared[i]),
                    &layout.resources[i]};
        if (state.immutableSamplers && resource.samplerState) entry.binding.immutableSampler = entry.initial.sampler;
        if (resource.isComparison && !entry.binding.immutableSampler)
            device.gpu->needInFull("mutableComparisonSamplers", "a comparison sampler that is not immutable");
        entries.push_back(std::move(entry));
    }
    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
        return std::tie(a.set, a.binding.number) < std::tie(b.set, b.binding.number);
    });
    return entries;
}

/// Makes the entry a second view of a binding, whose descriptors are the last of `defaults`.
DescriptorPlace join(const Entry& entry, Binding& binding, std::vector<Descriptor>& defaults) {
    const auto isHalf = [](VkDescriptorType type) { return type <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE; };
    const bool combines = binding.type != entry.binding.type && isHalf(binding.type) && isHalf(entry.binding.type);
    if (binding.count != entry.binding.count || (binding.type != entry.binding.type && !combines)) {
        fail(codes::kDeviceLimit,
             "binding {} of set {} cannot be bound, as it holds resources of different kinds or counts", binding.number,
             entry.set);
    }
    const uint32_t first = countOf(defaults) - binding.count;
    if (combines) {
        binding.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        binding.immutableSampler = nullptr;
        for (Descriptor& descriptor : std::span(defaults).subspan(first)) {
            if (!descriptor.texture) descriptor.texture = entry.initial.texture;
            if (!descriptor.sampler) descriptor.sampler = entry.initial.sampler;
        }
    }
    return {entry.set, first, binding.count};
}

VkShaderStageFlags stagesOfPipeline(const Reflection& reflection) {
    if (findStage(reflection, Stage::Compute)) return VK_SHADER_STAGE_COMPUTE_BIT;
    if (findStage(reflection, Stage::RayGeneration)) return ir::kRayStages;
    return findStage(reflection, Stage::Mesh) ? ir::kMeshStages | maskOf(Stage::Fragment)
                                              : StageMask{VK_SHADER_STAGE_ALL_GRAPHICS};
}

}  // namespace

PipelineLayout createLayout(DeviceState& device, const Program& program, const PipelineState& state) {
    const GpuRef& gpu = device.gpu;
    const Reflection& reflection = program.reflection();
    PipelineLayout layout;
    // Every stage sees every binding, so that a set survives an edit that uses it in one more stage.
    layout.stages = stagesOfPipeline(reflection);
    layout.pushSize = reflection.pushConstants ? reflection.pushConstants->size : 0;

    std::vector<std::vector<Binding>> bindings;
    for (Entry& entry : listEntries(device, program, state, layout)) {
        if (entry.set + 1 == bindings.size() && bindings.back().back().number == entry.binding.number) {
            *entry.place = join(entry, bindings.back().back(), layout.defaults.back());
            continue;
        }
        bindings.resize(entry.set + 1);
        layout.defaults.resize(entry.set + 1);
        *entry.place = {entry.set, countOf(layout.defaults.back()), entry.binding.count};
        layout.defaults.back().insert(layout.defaults.back().end(), entry.binding.count, entry.initial);
        bindings.back().push_back(std::move(entry.binding));
    }
    std::vector<VkDescriptorSetLayout> handles;
    for (std::vector<Binding>& set : bindings) {
        layout.sets.push_back(SetLayout::get(device, std::move(set), layout.stages));
        handles.push_back(layout.sets.back()->handle());
    }
    const VkPushConstantRange push{layout.stages, 0, layout.pushSize};
    layout.handle = make(gpu, gpu->vkCreatePipelineLayout, gpu->vkDestroyPipelineLayout,
                         {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, countOf(handles), handles.data(),
                          layout.pushSize > 0 ? 1U : 0U, &push},
                         "create a pipeline layout");
    return layout;
}

}  // namespace spvmix::runtime
