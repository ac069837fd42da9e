// The parts of a pipeline that a pass's render state has a say in.
#pragma once

#include <spvmix/live_program.h>
#include <spvmix/render_state.h>

#include "runtime/vulkan/gpu.h"

namespace spvmix::runtime {

struct FixedFunctions {
    VkPipelineRasterizationStateCreateInfo raster;
    VkPipelineDepthStencilStateCreateInfo depthStencil;
    std::vector<VkPipelineColorBlendAttachmentState> blends;  ///< One for each of the host's targets.
};

/// Gives a pass's render state. It is empty if the program is no pass, or if the host has turned pass state off.
RenderState passStateOf(const Reflection& reflection, const PipelineState& state);

bool isDynamic(const PipelineState& state, VkDynamicState which);

bool usesStencil(const RenderState& pass);

/// The host's state, with the pass's over it. Fails if the targets do not suit the program or the pass.
FixedFunctions chooseFixedFunctions(const Gpu& gpu, const Reflection& reflection, const PipelineState& state);

}  // namespace spvmix::runtime
