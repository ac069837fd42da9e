// Draws programs on a mesh, for pictures and for windows.
#pragma once

#include "runtime/preview/meshes.h"
#include "runtime/preview/preview_defaults.h"
#include "runtime/vulkan/render_target.h"

namespace spvmix::runtime {

/// The state of programs that draw a `Mesh` to one multisampled colour target.
PipelineState previewPipelineState(const Device& device, VkFormat colour);

/// Starts rendering upside down, so that y points up in clip space as Direct3D's shaders expect.
void beginUpright(const Device& device, Frame& frame, const RenderTarget& target, const Float4& background);

struct DeviceMesh {
    DeviceMesh(const Device& device, const Mesh& mesh);

    /// Draws it with the program that is bound.
    void draw(const Device& device, Frame& frame) const;

    Buffer vertices;
    Buffer indices;
    uint32_t indexCount;
    bool hasCoordinates;
};

/// Links the program of `Preview::display`. Its texture has the key "Display.Picture".
Program linkDisplay(bool hasCamera);

struct PreviewState {
    Device device;
    PipelineState pipelineState;
    DeviceMesh sphere, cube, quad;
    PreviewDefaults previewDefaults;

    bool isLinear() const { return pipelineState.colourTargets[0].format == VK_FORMAT_R8G8B8A8_SRGB; }
    Diagnostics draw(Frame& frame, const RenderTarget& target, LiveProgram& program, const PreviewScene& scene) const;
};

}  // namespace spvmix::runtime
