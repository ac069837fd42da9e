#include "runtime/reload/rehearsal.h"

#include <bit>
#include <cstdlib>

#include "runtime/parameters/store.h"
#include "runtime/vulkan/render_target.h"

namespace spvmix::runtime {
namespace {

/// Of a size, the code knows only whether it is a power of two; of mips and layers, whether there are several.
TextureDescription miniatureOf(TextureDescription texture) {
    for (uint32_t* side : {&texture.size.width, &texture.size.height, &texture.size.depth})
        *side = std::min(*side, std::has_single_bit(*side) ? 2U : 3U);
    texture.mips = std::min(texture.mips, 2U);
    texture.layers = std::min(texture.layers, texture.shape == TextureShape::Cube ? 12U : 2U);
    texture.usage &= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    return texture;
}

Rehearsal::TexelBuffer likenessOf(const BufferObject& buffer) {
    constexpr size_t kGuess = 256;  // For a view of the host's, whose size we are not told.
    return {buffer.texelFormat, buffer.bytes.empty() ? kGuess : buffer.bytes.size()};
}

std::vector<Rehearsal::Binding> likenessesOf(const BoundValues& bound) {
    std::vector<Rehearsal::Binding> bindings;
    const std::span<const Resource> resources = bound.pipeline().program.reflection().resources;
    for (uint32_t resource = 0; resource < resources.size(); ++resource) {
        for (uint32_t element = 0; element < resources[resource].count; ++element) {
            const Descriptor* set = bound.replacement(resource, element);
            if (!set) continue;
            if (set->texture) bindings.push_back({resource, element, miniatureOf(set->texture->description)});
            if (set->sampler) bindings.push_back({resource, element, set->sampler->state});
            if (set->buffer && set->buffer->view) bindings.push_back({resource, element, likenessOf(*set->buffer)});
        }
    }
    return bindings;
}

Descriptor standInFor(const Rehearsal::Binding& binding, const Resource& resource, DeviceState& device) {
    if (const auto* texture = std::get_if<TextureDescription>(&binding.likeness))
        return {.texture = createTexture(device, *texture, {})};
    if (const auto* sampler = std::get_if<SamplerState>(&binding.likeness))
        return {.sampler = getSampler(device, *sampler, resource.isComparison)};
    const auto [format, size] = std::get<Rehearsal::TexelBuffer>(binding.likeness);
    return {.buffer = createBuffer(device.gpu, size, format)};
}

BufferRef createOneVertex(const GpuRef& gpu, const PipelineState& state) {
    constexpr size_t kLargestAttribute = 256;
    size_t lastOffset = 0;
    for (const VertexAttribute& attribute : state.vertexAttributes)
        lastOffset = std::max<size_t>(lastOffset, attribute.offset);
    return createBuffer(gpu, lastOffset + kLargestAttribute);
}

// No work group, or one vertex, is enough to have the code made, and runs next to none of it.
void drawOnce(const Device& device, const Rehearsal& rehearsal) {
    const GpuRef& gpu = device.state()->gpu;
    PipelineState state = rehearsal.state;
    state.renderPass = VK_NULL_HANDLE;  // It is the other device's.
    state.subpass = 0;
    BoundValues bound(require(Pipeline::create(device, rehearsal.program, state)).state());
    bound.writeUniforms(rehearsal.uniforms);
    for (const Rehearsal::Binding& binding : rehearsal.bindings) {
        bound.write(binding.resource, binding.element,
                    standInFor(binding, bound.resource(binding.resource), *device.state()));
    }
    if (bound.pipeline().bindPoint() == VK_PIPELINE_BIND_POINT_COMPUTE) {
        return require(device.submit([&](Frame& frame) {
            bound.bind(frame.state());
            gpu->vkCmdDispatch(frame.commands(), 0, 0, 0);
        }));
    }
    const RenderTarget target(device, state, {2, 2});
    const BufferRef vertex = createOneVertex(gpu, state);
    require(device.submit([&](Frame& frame) {
        target.begin(frame, {});
        bound.bind(frame.state());
        for (const VkVertexInputBindingDescription& input : state.vertexBindings)
            gpu->vkCmdBindVertexBuffers(frame.commands(), input.binding, 1, &vertex->range.buffer,
                                        &vertex->range.offset);
        gpu->vkCmdDraw(frame.commands(), 1, 1, 0, 0);
        target.end(frame);
    }));
}

}  // namespace

bool gainsByRehearsal(const Gpu& gpu) {
    const char* setting = std::getenv("MESA_SHADER_CACHE_DISABLE");
    const bool isCacheOff = setting && std::string_view("1tTyY").find(*setting) != std::string_view::npos;
    return gpu.properties.vendorID == VK_VENDOR_ID_MESA && gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
           !isCacheOff;
}

Rehearsal planRehearsal(LiveProgram& live, const Pipeline& next, const PipelineState& state) {
    const BoundValues bound = live.parameters().state().foresee(next.state());
    return {next.program(), state, bound.uniforms(), likenessesOf(bound)};
}

Diagnostics rehearse(const Gpu& gpu, std::span<const Rehearsal> rehearsals) {
    Diagnostics faults = attempt([&] {
        // Mesa writes its cache in the background, and only the end of an instance waits for that.
        const GpuRef twin = createTwin(gpu);
        const Device device = require(Device::adopt(*twin));
        for (const Rehearsal& rehearsal : rehearsals) drawOnce(device, rehearsal);
    });
    for (Diagnostic& fault : faults) {
        fault.severity = Severity::Warning;
        fault.message.insert(0, "the driver could not prepare the new code, so one frame may be late: ");
    }
    return faults;
}

}  // namespace spvmix::runtime
