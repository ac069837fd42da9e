// Draws a program on a shape, and reads the picture back.
#include "runtime/preview/preview.h"

#include <spvmix/texture_program.h>

#include <cmath>

#include "runtime/parameters/store.h"
#include "support/ascii.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {
namespace {

Meshes::Range rangeFor(const Meshes& meshes, PreviewShape shape, const Reflection& reflection) {
    if (shape == PreviewShape::Automatic) return hasCamera(reflection) ? meshes.sphere : meshes.quad;
    if (shape == PreviewShape::Sphere) return meshes.sphere;
    return shape == PreviewShape::Cube ? meshes.cube : meshes.quad;
}

// The background is given as it should look, and an sRGB target encodes what it is cleared to.
Float4 backgroundFor(VkFormat format, Float4 colour) {
    for (size_t i = 0; format == VK_FORMAT_R8G8B8A8_SRGB && i < 3; ++i) {
        colour[i] = colour[i] <= 0.04045F ? colour[i] / 12.92F : std::pow((colour[i] + 0.055F) / 1.055F, 2.4F);
    }
    return colour;
}

// Every device has one of the two.
VkFormat depthStencilFormat(const Gpu& gpu) {
    VkFormatProperties properties{};
    gpu.vkGetPhysicalDeviceFormatProperties(gpu.physicalDevice, VK_FORMAT_D32_SFLOAT_S8_UINT, &properties);
    const bool hasFloat = (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
    return hasFloat ? VK_FORMAT_D32_SFLOAT_S8_UINT : VK_FORMAT_D24_UNORM_S8_UINT;
}

template <class Target, class SetTexture>
Diagnostics applySetting(const Device& device, std::string_view setting, Target& target, SetTexture setTexture) {
    const size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
        return {makeError(codes::kInvalidValue, fmt::format("'{}' is not of the form KEY=VALUE", setting))};
    }
    const std::string_view key = setting.substr(0, equals), value = setting.substr(equals + 1);
    if (!lowerCase(value).ends_with(".png")) return target.setText(key, value);
    const Result<Texture> texture =
        attemptResult([&] { return require(toTexture(device, require(readPng(value)), mipsFor(key))); });
    return texture ? setTexture(key, *texture) : texture.diagnostics;
}

}  // namespace

Diagnostics PreviewState::draw(Frame& frame, const RenderTarget& target, LiveProgram& program,
                               const PreviewScene& scene) const {
    const Gpu& gpu = *device.state()->gpu;
    const Reflection& reflection = program.pipeline().program().reflection();
    VkCommandBuffer commands = frame.commands();
    program.parameters().state().suggestThrough([previewDefaults = previewDefaults, scene](ParameterStore& store) {
        previewDefaults.suggestValues(scene, store);
    });
    frame.state().kept.insert(frame.state().kept.end(), {vertices.state(), indices.state()});

    target.begin(frame, backgroundFor(pipelineState.colourTargets[0].format, scene.background));
    // Upside down, so that y points up in clip space as Direct3D's shaders expect.
    const auto width = static_cast<float>(target.size().width), height = static_cast<float>(target.size().height);
    const VkViewport viewport{0, height, width, -height, 0, 1};
    gpu.vkCmdSetViewport(commands, 0, 1, &viewport);
    Diagnostics errors = findStage(reflection, Stage::Compute)
                             ? Diagnostics{makeError(codes::kPipelineMismatch, "a compute program cannot be drawn")}
                             : program.bind(frame);
    if (errors.empty()) {
        const VkDescriptorBufferInfo& range = vertices.state()->range;
        const Meshes::Range shape = rangeFor(meshes, scene.shape, reflection);
        gpu.vkCmdBindVertexBuffers(commands, 0, 1, &range.buffer, &range.offset);
        gpu.vkCmdBindIndexBuffer(commands, indices.handle(), 0, VK_INDEX_TYPE_UINT16);
        gpu.vkCmdDrawIndexed(commands, shape.count, 1, shape.first, 0, 0);
    }
    target.end(frame);
    return errors;
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Result<Preview> Preview::create(const Device& device, bool encodeSrgb) {
    return attemptResult([&] {
        // Alpha is left as cleared: opaque shaders often write anything there.
        const ColourTarget target{encodeSrgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                                  {.colorWriteMask = 0x7}};
        const VkFormat depthStencil = depthStencilFormat(*device.state()->gpu);
        const PipelineState state{.vertexBindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
                                  .vertexAttributes = meshAttributes(),
                                  .zeroMissingAttributes = true,
                                  .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
                                  .colourTargets = {target},
                                  .depthFormat = depthStencil,
                                  .stencilFormat = depthStencil,
                                  .samples = VK_SAMPLE_COUNT_4_BIT};
        const Meshes meshes = makeMeshes();
        return Preview(std::make_shared<PreviewState>(PreviewState{
            device, state, meshes, require(Buffer::create(device, std::as_bytes(std::span(meshes.vertices)))),
            require(Buffer::create(device, std::as_bytes(std::span(meshes.indices)))), PreviewDefaults(device)}));
    });
}

const PipelineState& Preview::pipelineState() const {
    return state_->pipelineState;
}

Diagnostics Preview::apply(std::string_view setting, Parameters& parameters) const {
    return applySetting(state_->device, setting, parameters,
                        [&](std::string_view key, const Texture& texture) { return parameters.set(key, texture); });
}

Diagnostics Preview::apply(std::string_view setting, TextureProgram& program) const {
    return applySetting(state_->device, setting, program, [&](std::string_view name, const Texture& texture) {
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
