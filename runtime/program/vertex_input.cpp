#include "runtime/program/vertex_input.h"

#include <algorithm>

#include "ir/types/scalar_traits.h"
#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

VertexAttribute findAttribute(const PipelineState& state, const Varying& input, uint32_t zeroBinding) {
    const Format& wide = wideFormat(input.type.scalar);
    if (ir::traitsOf(input.type.scalar).bytes == 8) {
        fail(codes::kMissingAttribute, "the vertex attribute '{}' cannot be a {}", input.semantic,
             ir::traitsOf(input.type.scalar).name);
    }
    for (const VertexAttribute& attribute : state.vertexAttributes) {
        if (attribute.semantic != input.semantic) continue;
        const Format* format = findFormat(attribute.format);
        if (!format || format->scalar() == wide.scalar()) return attribute;
        if (state.zeroMissingAttributes) break;
        fail(codes::kMissingAttribute, "the program reads '{}' as '{}', but the mesh has it as '{}'", input.semantic,
             toText(input.type), toText(ValueType{.scalar = format->scalar()}));
    }
    if (state.zeroMissingAttributes) return {.format = wide.vulkan, .binding = zeroBinding};
    fail(codes::kMissingAttribute, "the program reads '{}', which the mesh does not have", input.semantic);
}

}  // namespace

VertexInput matchAttributes(PipelineObject& pipeline, const PipelineState& state) {
    constexpr size_t kZeroSize = 1024;
    VertexInput result{state.vertexBindings};
    uint32_t& zeroBinding = pipeline.zeroAttributeBinding;
    for (const auto& binding : state.vertexBindings) zeroBinding = std::max(zeroBinding, binding.binding + 1);
    for (const Varying& input : pipeline.program.reflection().vertexInputs) {
        const VertexAttribute attribute = findAttribute(state, input, zeroBinding);
        if ((pipeline.device->gpu->formatProperties(attribute.format).bufferFeatures &
             VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
            fail(codes::kDeviceLimit, "the device has no vertex attributes of VkFormat {}, which '{}' is",
                 static_cast<int>(attribute.format), input.semantic);
        }
        const Format* format = findFormat(attribute.format);
        for (uint32_t row = 0; row < locationCount(input.type); ++row) {
            result.attributes.push_back({input.location + row, attribute.binding, attribute.format,
                                         attribute.offset + row * (format ? format->texelSize : 0)});
        }
        if (attribute.binding != zeroBinding || pipeline.zeroAttributes) continue;
        pipeline.zeroAttributes =
            pipeline.device->placeholderBuffers.get({}, [&] { return createBuffer(pipeline.device->gpu, kZeroSize); });
        result.bindings.push_back({zeroBinding, 0, VK_VERTEX_INPUT_RATE_VERTEX});
    }
    return result;
}

}  // namespace spvmix::runtime
