// Draws a program on a shape, and reads the picture back.
#include "runtime/preview/preview.h"

#include <spvmix/texture_program.h>

#include "runtime/parameters/store.h"
#include "runtime/preview/image_file.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {
namespace {

// Every device has one of the two.
VkFormat depthStencilFormat(const Gpu& gpu) {
    VkFormatProperties properties{};
    gpu.vkGetPhysicalDeviceFormatProperties(gpu.physicalDevice, VK_FORMAT_D32_SFLOAT_S8_UINT, &properties);
    const bool hasFloat = (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
    return hasFloat ? VK_FORMAT_D32_SFLOAT_S8_UINT : VK_FORMAT_D24_UNORM_S8_UINT;
}

template <class Target, class SetTexture>
Diagnostics applySetting(const Device& device, bool isLinear, std::string_view setting, Target& target,
                         SetTexture setTexture) {
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
        return {makeError(codes::kInvalidValue, fmt::format("'{}' is not of the form KEY=VALUE", setting))};
    }
    const std::string_view key = setting.substr(0, equals), value = setting.substr(equals + 1);
    if (!imageFormatOf(value)) return target.setText(key, value);
    const Mips mips = mipsFor(key);
    const Result<Texture> texture = attemptResult([&] {
        return makeTexture(device, {readImage(std::string(value))},
                           {.mips = mips, .decodesSrgb = isLinear && mips == Mips::Srgb});
    });
    return texture ? setTexture(key, *texture) : texture.diagnostics;
}

}  // namespace

PipelineState previewPipelineState(const Device& device, VkFormat colour) {
    const VkFormat depthStencil = depthStencilFormat(*device.state()->gpu);
    return {.vertexBindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
            .vertexAttributes = meshAttributes(),
            .zeroMissingAttributes = true,
            .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
            // Alpha is left as cleared: opaque shaders often write anything there.
            .colourTargets = {{colour, {.colorWriteMask = 0x7}}},
            .depthFormat = depthStencil,
            .stencilFormat = depthStencil,
            .samples = VK_SAMPLE_COUNT_4_BIT};
}

void beginUpright(const Device& device, Frame& frame, const RenderTarget& target, const Float4& background) {
    target.begin(frame, background);
    const auto width = static_cast<float>(target.size().width), height = static_cast<float>(target.size().height);
    const VkViewport viewport{0, height, width, -height, 0, 1};
    device.state()->gpu->vkCmdSetViewport(frame.commands(), 0, 1, &viewport);
}

DeviceMesh::DeviceMesh(const Device& device, const Mesh& mesh)
    : vertices(require(Buffer::create(device, std::as_bytes(std::span(mesh.vertices))))),
      indices(require(Buffer::create(device, std::as_bytes(std::span(mesh.indices))))),
      indexCount(countOf(mesh.indices)),
      hasCoordinates(mesh.hasCoordinates) {}

void DeviceMesh::draw(const Device& device, Frame& frame) const {
    const Gpu& gpu = *device.state()->gpu;
    frame.state().kept.insert(frame.state().kept.end(), {vertices.state(), indices.state()});
    const VkDescriptorBufferInfo& range = vertices.state()->range;
    gpu.vkCmdBindVertexBuffers(frame.commands(), 0, 1, &range.buffer, &range.offset);
    gpu.vkCmdBindIndexBuffer(frame.commands(), indices.handle(), 0, VK_INDEX_TYPE_UINT32);
    gpu.vkCmdDrawIndexed(frame.commands(), indexCount, 1, 0, 0, 0);
}

Diagnostics PreviewState::draw(Frame& frame, const RenderTarget& target, LiveProgram& program,
                               const PreviewScene& scene) const {
    const Reflection& reflection = program.pipeline().program().reflection();
    program.parameters().state().suggestThrough([previewDefaults = previewDefaults, scene](ParameterStore& store) {
        previewDefaults.suggestValues(scene, store);
    });
    PreviewShape shape = scene.shape;
    if (shape == PreviewShape::Automatic) shape = hasCamera(reflection) ? PreviewShape::Sphere : PreviewShape::Quad;

    // The background is given as it should look, and an sRGB target encodes what it is cleared to.
    beginUpright(device, frame, target, isLinear() ? decodeSrgb(scene.background) : scene.background);
    Diagnostics errors = findStage(reflection, Stage::Compute)
                             ? Diagnostics{makeError(codes::kPipelineMismatch, "a compute program cannot be drawn")}
                             : program.bind(frame);
    if (errors.empty())
        (shape == PreviewShape::Sphere ? sphere : shape == PreviewShape::Cube ? cube : quad).draw(device, frame);
    target.end(frame);
    return errors;
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Result<Preview> Preview::create(const Device& device, bool encodeSrgb) {
    return attemptResult([&] {
        return Preview(std::make_shared<PreviewState>(
            PreviewState{device,
                         previewPipelineState(device, encodeSrgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM),
                         {device, makeShape(PreviewShape::Sphere)},
                         {device, makeShape(PreviewShape::Cube)},
                         {device, makeShape(PreviewShape::Quad)},
                         PreviewDefaults(device)}));
    });
}

const PipelineState& Preview::pipelineState() const {
    return state_->pipelineState;
}

Diagnostics Preview::apply(std::string_view setting, Parameters& parameters) const {
    return applySetting(state_->device, state_->isLinear(), setting, parameters,
                        [&](std::string_view key, const Texture& texture) { return parameters.set(key, texture); });
}

Diagnostics Preview::apply(std::string_view setting, TextureProgram& program) const {
    return applySetting(state_->device, false, setting, program, [&](std::string_view name, const Texture& texture) {
        return program.setTexture(name, texture);
    });
}

Result<Picture> Preview::render(LiveProgram& program, const PreviewScene& scene) const {
    return attemptResult([&] {
        const Device& device = state_->device;
        const RenderTarget target(device, state_->pipelineState, {scene.width, scene.height});
        Diagnostics errors;
        require(device.submit([&](Frame& frame) { errors = state_->draw(frame, target, program, scene); }));
        require(errors);
        return require(toPicture(device, target.colour(0)));
    });
}

}  // namespace spvmix
