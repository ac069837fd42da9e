#include "runtime/rehearsal/warm_up_draw.h"

#include <bit>
#include <cstdlib>

#include "runtime/parameters/store.h"
#include "runtime/vulkan/render_target.h"
#include "support/errors.h"

namespace spvmix::runtime {
namespace {

/// Describes the smallest texture that gives the same machine code. Of a size, the code knows only whether it is a
/// power of two; of mips and layers, whether there are several. A host may have described its own texture only in part,
/// so whatever `resource` settles is taken from that.
TextureDescription miniatureOf(const TextureDescription& real, const Resource& resource) {
    const auto shrink = [](uint32_t side) { return std::has_single_bit(side) ? 2U : 3U; };
    TextureDescription texture = describeFor(resource, real.format);
    texture.size.width = shrink(real.size.width);
    if (texture.shape != TextureShape::Line) texture.size.height = shrink(real.size.height);
    if (texture.shape == TextureShape::Cube) texture.size.height = texture.size.width;
    if (texture.shape == TextureShape::Volume) texture.size.depth = shrink(real.size.depth);
    if (texture.isLayered && real.layers > texture.layers) texture.layers *= 2;
    if (real.samples > 1) texture.samples = real.samples;
    if (real.samples == 1 && real.mips > 1) texture.mips = 2;
    return texture;
}

WarmUpDraw::TexelBuffer descriptionOf(const BufferObject& buffer) {
    constexpr size_t kGuess = 256;  // For a view of the host's, whose size we are not told.
    return {buffer.texelFormat, buffer.bytes.empty() ? kGuess : buffer.bytes.size()};
}

std::vector<WarmUpDraw::Binding> descriptionsOf(const BoundValues& bound) {
    std::vector<WarmUpDraw::Binding> bindings;
    const std::span<const Resource> resources = bound.pipeline().program.reflection().resources;
    for (uint32_t resource = 0; resource < resources.size(); ++resource) {
        for (uint32_t element = 0; element < resources[resource].count; ++element) {
            const Descriptor* set = bound.replacement(resource, element);
            if (!set) continue;
            if (set->texture)
                bindings.push_back({resource, element, miniatureOf(set->texture->description, resources[resource])});
            if (set->sampler) bindings.push_back({resource, element, set->sampler->state});
            if (set->buffer && set->buffer->view) bindings.push_back({resource, element, descriptionOf(*set->buffer)});
        }
    }
    return bindings;
}

Descriptor standInFor(const WarmUpDraw::Binding& binding, const Resource& resource, DeviceState& device) {
    if (const auto* texture = std::get_if<TextureDescription>(&binding.description))
        return {.texture = createTexture(device, *texture, {})};
    if (const auto* sampler = std::get_if<SamplerState>(&binding.description))
        return {.sampler = getSampler(device, *sampler, resource.isComparison)};
    const auto [format, size] = std::get<WarmUpDraw::TexelBuffer>(binding.description);
    return {.buffer = createBuffer(device.gpu, size, format)};
}

BufferRef createOneVertex(const GpuRef& gpu, const PipelineState& state) {
    constexpr size_t kLargestAttribute = 256;
    size_t lastOffset = 0;
    for (const VertexAttribute& attribute : state.vertexAttributes)
        lastOffset = std::max<size_t>(lastOffset, attribute.offset);
    return createBuffer(gpu, lastOffset + kLargestAttribute);
}

BoundValues standInsFor(const WarmUpDraw::Draw& draw, const Pipeline& pipeline) {
    BoundValues bound(pipeline.state());
    bound.writeUniforms(draw.uniforms);
    for (const WarmUpDraw::Binding& binding : draw.bindings) {
        bound.write(binding.resource, binding.element,
                    standInFor(binding, bound.resource(binding.resource), *pipeline.state()->device));
    }
    return bound;
}

// No work group, or one vertex, is enough to have the code made, and runs next to none of it.
void perform(const Device& device, const WarmUpDraw& rehearsal) {
    const GpuRef& gpu = device.state()->gpu;
    PipelineState state = rehearsal.state;
    // These belong to the other device, or need commands of the host's.
    state.renderPass = VK_NULL_HANDLE;
    state.subpass = state.viewMask = 0;
    state.hostSets.clear();
    state.hooks = nullptr;
    state.dynamicStates.clear();
    const Pipeline pipeline = require(Pipeline::create(device, rehearsal.program, state));
    std::vector<BoundValues> draws;
    draws.reserve(rehearsal.draws.size());
    for (const WarmUpDraw::Draw& draw : rehearsal.draws) draws.push_back(standInsFor(draw, pipeline));
    if (pipeline.state()->bindPoint() == VK_PIPELINE_BIND_POINT_COMPUTE) {
        return require(device.submit([&](Frame& frame) {
            for (BoundValues& bound : draws) {
                bound.bind(frame.state());
                gpu->vkCmdDispatch(frame.commands(), 0, 0, 0);
            }
        }));
    }
    const RenderTarget target(device, state, {2, 2}, /*resolves=*/false);
    const BufferRef vertex = createOneVertex(gpu, state);
    require(device.submit([&](Frame& frame) {
        target.begin(frame, {});
        for (const VkVertexInputBindingDescription& input : state.vertexBindings)
            gpu->vkCmdBindVertexBuffers(frame.commands(), input.binding, 1, &vertex->range.buffer,
                                        &vertex->range.offset);
        for (BoundValues& bound : draws) {
            bound.bind(frame.state());
            gpu->vkCmdDraw(frame.commands(), 1, 1, 0, 0);
        }
        target.end(frame);
    }));
}

}  // namespace

bool gainsByRehearsal(const Gpu& gpu) {
    const char* setting = std::getenv("MESA_SHADER_CACHE_DISABLE");
    const bool isCacheOff = setting && std::string_view("1tTyY").find(*setting) != std::string_view::npos;
    return gpu.isLavapipe() && !isCacheOff;
}

WarmUpDraw planRehearsal(LiveProgram& live, const Pipeline& next, const PipelineState& state) {
    WarmUpDraw rehearsal{next.program(), state};
    for (const BoundValues& bound : live.parameters().state().foresee(next))
        rehearsal.draws.push_back({bound.uniforms(), descriptionsOf(bound)});
    return rehearsal;
}

Diagnostics rehearse(const Gpu& gpu, std::span<const WarmUpDraw> rehearsals) {
    Diagnostics faults;
    const auto note = [&](const auto& step) { appendNew(faults, attempt(step)); };
    note([&] {
        // Mesa writes its cache in the background, and only the end of an instance waits for that.
        const Device device(std::make_shared<DeviceState>(createTwin(gpu)));
        for (const WarmUpDraw& rehearsal : rehearsals) note([&] { perform(device, rehearsal); });
    });
    for (Diagnostic& fault : faults) {
        fault.severity = Severity::Warning;
        fault.message.insert(0, "the driver could not prepare the new code, so one frame may be late: ");
    }
    return faults;
}

}  // namespace spvmix::runtime
