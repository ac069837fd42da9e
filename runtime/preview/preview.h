// Draws one program on one shape, for pictures and for windows.
#pragma once

#include "runtime/preview/meshes.h"
#include "runtime/preview/preview_defaults.h"
#include "runtime/vulkan/render_target.h"

namespace spvmix::runtime {

struct PreviewState {
    Device device;
    PipelineState pipelineState;
    Meshes meshes;
    Buffer vertices;
    Buffer indices;
    PreviewDefaults previewDefaults;

    Diagnostics draw(Frame& frame, const RenderTarget& target, LiveProgram& program, const PreviewScene& scene) const;
};

}  // namespace spvmix::runtime
