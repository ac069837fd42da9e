// Textures to draw to, for the tools that have no host to lend a render pass.
#pragma once

#include <spvmix/live_program.h>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

/// The colour, as floats or integers, whichever the texture holds.
VkClearValue clearValueFor(const Texture& texture, const Float4& colour);

/// Has the targets and samples of a PipelineState.
class RenderTarget {
public:
    RenderTarget(const Device& device, const PipelineState& state, VkExtent2D size, bool resolves = true);

    /// Clears and starts rendering, with the viewport and scissor on the whole target.
    void begin(Frame& frame, const Float4& background, VkClearDepthStencilValue depthStencil = {1, 0}) const;
    void end(Frame& frame) const;

    VkExtent2D size() const { return size_; }
    /// Resolved, if the target is multisampled.
    const Texture& colour(size_t index) const { return colours_[index].value(); }
    const std::optional<Texture>& depth() const { return depth_; }

private:
    GpuRef gpu_;
    VkExtent2D size_;
    std::vector<std::optional<Texture>> colours_;  ///< Unset where a target has no format.
    std::vector<std::optional<Texture>> multisampled_;
    std::optional<Texture> depth_;  ///< And stencil.
    bool hasDepth_;
    bool hasStencil_;
};

}  // namespace spvmix::runtime
