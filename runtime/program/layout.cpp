// Turns a reflection into descriptor set layouts, with a placeholder for every resource.
#include "runtime/program/layout.h"

#include <algorithm>
#include <tuple>

#include "ir/types/stage_traits.h"
#include "runtime/program/compared_textures.h"
#include "runtime/program/pipeline.h"
#include "runtime/program/signature.h"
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
        case ResourceKind::InputAttachment: return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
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

Descriptor placeholderForTable(DeviceState& device, const Resource& resource) {
    const size_t size = std::max<size_t>(kPlaceholderBufferSize, resource.stride);
    const std::string identity = keyOf(size, resource.kind) + std::string(resource.key);
    return {.buffer = device.placeholderBuffers.get(identity, [&] { return createBuffer(device.gpu, size); })};
}

struct Entry {
    uint32_t set;
    Binding binding;
    Descriptor initial;
    DescriptorPlace* place;
    uint32_t bufferSize = 0;  ///< Of a `cbuffer`.
};

const HostSet* findHostSet(const PipelineState& state, uint32_t number) {
    const auto found = std::ranges::find(state.hostSets, number, &HostSet::number);
    return found == state.hostSets.end() ? nullptr : &*found;
}

bool servesAs(VkDescriptorType given, VkDescriptorType needed) {
    switch (given) {
        case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
        case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return needed == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return needed == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER: return needed <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        case VK_DESCRIPTOR_TYPE_MUTABLE_EXT: return true;
        default: return given == needed;
    }
}

void checkHostSet(const HostSet& set, std::string_view name, const Binding& needed, StageMask stages) {
    const auto given = std::ranges::find(set.bindings, needed.number, &VkDescriptorSetLayoutBinding::binding);
    const char* fault = given == set.bindings.end()                     ? "the host's layout lacks"
                        : !servesAs(given->descriptorType, needed.type) ? "the host's layout gives another type"
                        : given->descriptorCount < std::max(needed.count, 1U)
                            ? "has too few elements in the host's layout"
                        : (stages & ~given->stageFlags) != 0 ? "the host's layout hides from a stage that uses it"
                                                             : nullptr;
    if (fault)
        fail(codes::kSetMismatch, "'{}' is at binding {} of set {}, which {}", name, needed.number, set.number, fault);
}

// Those of our own sets, in the order of set and binding.
std::vector<Entry> listEntries(DeviceState& device, const Program& program, const PipelineState& state,
                               PipelineLayout& layout) {
    const Reflection& reflection = program.reflection();
    const std::vector<bool> isCompared = findComparedTextures(program);
    layout.constantBuffers.resize(reflection.constantBuffers.size());
    layout.resources.resize(reflection.resources.size());
    std::vector<Entry> entries;
    for (size_t i = 0; i < reflection.constantBuffers.size(); ++i) {
        const ConstantBuffer& buffer = reflection.constantBuffers[i];
        layout.constantBuffers[i].set = buffer.set;
        if (const HostSet* hosts = findHostSet(state, buffer.set)) {
            checkHostSet(*hosts, buffer.name, {.number = buffer.binding}, buffer.stages);
        } else {
            entries.push_back({buffer.set, {.number = buffer.binding}, {}, &layout.constantBuffers[i], buffer.size});
        }
    }
    for (size_t i = 0; i < reflection.resources.size(); ++i) {
        const Resource& resource = reflection.resources[i];
        Binding binding{resource.binding, descriptorTypeOf(resource), resource.count};
        layout.resources[i].set = resource.set;
        if (const HostSet* hosts = findHostSet(state, resource.set)) {
            checkHostSet(*hosts, resource.key, binding, resource.stages);
            continue;
        }
        if (binding.count == 0) binding.count = std::max(state.unsizedArrayLength, 1U);
        Descriptor initial = holdsBytes(resource) && binding.count > kMostProvidedBuffers
                                 ? placeholderForTable(device, resource)
                                 : placeholder(device, resource, isCompared[i]);
        if (state.immutableSamplers && resource.samplerState) binding.immutableSampler = initial.sampler;
        if (resource.isComparison && !binding.immutableSampler)
            device.gpu->needInFull("mutableComparisonSamplers", "a comparison sampler that is not immutable");
        entries.push_back({resource.set, std::move(binding), std::move(initial), &layout.resources[i]});
    }
    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
        return std::tie(a.set, a.binding.number) < std::tie(b.set, b.binding.number);
    });
    return entries;
}

uint32_t countOfType(const HostSet& set, VkDescriptorType type) {
    uint32_t count = 0;
    for (const VkDescriptorSetLayoutBinding& binding : set.bindings)
        count += binding.descriptorType == type ? binding.descriptorCount : 0;
    return count;
}

/// Puts constant buffers into the ring, as far as the device allows. Any others take a new set when they change.
void chooseDynamic(const Gpu& gpu, const PipelineState& state, std::vector<Entry>& entries, PipelineLayout& layout) {
    const auto alignment = static_cast<uint32_t>(gpu.properties.limits.minUniformBufferOffsetAlignment);
    const uint32_t most = gpu.properties.limits.maxDescriptorSetUniformBuffersDynamic;
    uint32_t count = 0;
    for (const HostSet& set : state.hostSets) count += countOfType(set, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
    for (size_t i = 0; i < entries.size() && count < most; ++i) {
        Entry& entry = entries[i];
        const auto sharesWith = [&](size_t other) {
            return other < entries.size() && entries[other].set == entry.set &&
                   entries[other].binding.number == entry.binding.number;
        };
        const uint32_t size = (entry.bufferSize + alignment - 1) / alignment * alignment;
        if (size == 0 || layout.ringSize + size > UniformRing::kChunkSize / 2 || sharesWith(i - 1) || sharesWith(i + 1))
            continue;
        entry.binding.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
        entry.place->isDynamic = true;
        layout.ringSize += size;
        ++count;
    }
}

/// Makes the entry a second view of a binding.
void join(const Entry& entry, Binding& binding, Descriptor& initial) {
    const auto isHalf = [](VkDescriptorType type) { return type <= VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE; };
    const bool combines = binding.type != entry.binding.type && isHalf(binding.type) && isHalf(entry.binding.type);
    if (binding.count != entry.binding.count || (binding.type != entry.binding.type && !combines)) {
        fail(codes::kDeviceLimit,
             "binding {} of set {} cannot be bound, as it holds resources of different kinds or counts", binding.number,
             entry.set);
    }
    if (!combines) return;
    binding.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    binding.immutableSampler = nullptr;
    if (!initial.texture) initial.texture = entry.initial.texture;
    if (!initial.sampler) initial.sampler = entry.initial.sampler;
}

/// Gives each entry its place, and returns the bindings of each set.
std::vector<std::vector<Binding>> placeEntries(std::vector<Entry> entries, PipelineLayout& layout) {
    std::vector<std::vector<Binding>> bindings;
    uint32_t end = 0;
    for (Entry& entry : entries) {
        if (entry.set >= bindings.size()) end = 0;
        bindings.resize(entry.set + 1);
        layout.sets.resize(entry.set + 1);
        std::vector<Binding>& set = bindings.back();
        entry.place->count = entry.binding.count;
        if (entry.place->isDynamic) ++layout.sets.back().offsetCount;
        if (!set.empty() && set.back().number == entry.binding.number) {
            join(entry, set.back(), layout.sets.back().defaults.back());
        } else {
            end += entry.binding.count;
            set.push_back(std::move(entry.binding));
            layout.sets.back().defaults.push_back(std::move(entry.initial));
        }
        entry.place->first = end - entry.place->count;
    }
    return bindings;
}

void addHostSet(const Gpu& gpu, const HostSet& set, PipelineLayout& layout) {
    const uint32_t mostSets = gpu.properties.limits.maxBoundDescriptorSets;
    if (set.number >= mostSets)
        fail(codes::kDeviceLimit, "the host has a set {}, but the device has only {} sets", set.number, mostSets);
    layout.sets.resize(std::max<size_t>(layout.sets.size(), set.number + 1));
    LayoutPart& part = layout.sets[set.number];
    if (!set.layout || part.handle)
        fail(codes::kSetMismatch, "the host's set {} must have exactly one layout", set.number);
    part.handle = set.layout;
    part.offsetCount = countOfType(set, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) +
                       countOfType(set, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
}

std::shared_ptr<const LayoutObject> getLayoutObject(DeviceState& device, const PipelineState& state,
                                                    const PipelineLayout& layout) {
    std::string key = keyOf(layout.stages, layout.pushSize, layout.sets.size());
    LayoutObject object;
    std::vector<VkDescriptorSetLayout> handles;
    for (const LayoutPart& set : layout.sets) {
        object.sets.push_back(set.layout);
        key += keyOf(handles.emplace_back(set.handle));
    }
    // The host may have destroyed a layout, and been given its handle again for another.
    for (const HostSet& set : state.hostSets) {
        for (const VkDescriptorSetLayoutBinding& each : set.bindings)
            key += keyOf(set.number, each.binding, each.descriptorType, each.descriptorCount, each.stageFlags);
    }
    return device.pipelineLayouts.get(key, [&] {
        const GpuRef& gpu = device.gpu;
        const VkPushConstantRange push{layout.stages, 0, layout.pushSize};
        object.handle = make(gpu, gpu->vkCreatePipelineLayout, gpu->vkDestroyPipelineLayout,
                             {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, countOf(handles),
                              handles.data(), layout.pushSize > 0 ? 1U : 0U, &push},
                             "create a pipeline layout");
        return std::make_shared<LayoutObject>(std::move(object));
    });
}

VkShaderStageFlags stagesOfPipeline(const Reflection& reflection) {
    if (findStage(reflection, Stage::Compute)) return VK_SHADER_STAGE_COMPUTE_BIT;
    if (findStage(reflection, Stage::RayGeneration)) return ir::kRayStages;
    return findStage(reflection, Stage::Mesh) ? ir::kMeshStages | maskOf(Stage::Fragment)
                                              : StageMask{VK_SHADER_STAGE_ALL_GRAPHICS};
}

}  // namespace

PipelineLayout createLayout(DeviceState& device, const Program& program, const PipelineState& state) {
    const Reflection& reflection = program.reflection();
    PipelineLayout layout;
    // Every stage sees every binding, so that a set survives an edit that uses it in one more stage.
    layout.stages = stagesOfPipeline(reflection);
    layout.pushSize = reflection.pushConstants ? reflection.pushConstants->size : 0;

    std::vector<Entry> entries = listEntries(device, program, state, layout);
    chooseDynamic(*device.gpu, state, entries, layout);
    std::vector<std::vector<Binding>> bindings = placeEntries(std::move(entries), layout);
    for (const HostSet& set : state.hostSets) addHostSet(*device.gpu, set, layout);
    if (layout.sets.size() > kMostSets)
        fail(codes::kDeviceLimit, "a pipeline can have at most {} descriptor sets", kMostSets);
    bindings.resize(layout.sets.size());
    for (size_t i = 0; i < bindings.size(); ++i) {
        LayoutPart& set = layout.sets[i];
        if (set.handle) continue;
        set.layout = SetLayout::get(device, std::move(bindings[i]), layout.stages);
        set.handle = set.layout->handle();
    }
    layout.object = getLayoutObject(device, state, layout);
    layout.handle = layout.object->handle;
    signParts(device, reflection, state.immutableSamplers, layout);
    for (uint32_t i = 0; i < layout.sets.size(); ++i) {
        LayoutPart& set = layout.sets[i];
        layout.firstOffsets[i + 1] = static_cast<uint16_t>(layout.firstOffsets[i] + set.offsetCount);
        if (set.groups.empty()) continue;
        layout.usedSets |= 1U << i;
        if (set.layout) layout.ourSets |= 1U << i;
    }
    return layout;
}

}  // namespace spvmix::runtime
