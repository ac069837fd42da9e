// The image of a texture program, and the draw that fills it. A draw rather than a dispatch, because a program is then
// an ordinary pixel stage, with derivatives.
#pragma once

#include <spvmix/live_program.h>
#include <spvmix/texture_program.h>

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

struct TextureTarget {
    TextureRef image;  // One of the next two, of which the other is a view.
    TextureRef linear;
    TextureRef srgb;
    TextureRef firstMip;
    Owned<VkFramebuffer> framebuffer;
};

using TextureTargetRef = std::shared_ptr<const TextureTarget>;

/// The full-screen pass that the texture programs of one scheduler draw with. It has a render pass, which any device
/// has, and does not use dynamic rendering, which a host's may lack.
class TexturePass {
public:
    explicit TexturePass(const Device& device);

    /// The state that programs must be made with.
    const PipelineState& pipelineState() const { return state_; }
    /// A texture of one transparent texel.
    const TextureRef& blank() const { return blank_; }

    /// Transparent.
    TextureTargetRef createCanvas(VkExtent2D size, Mips mips) const;

    /// Fills the target with the program that is bound: after everything before, and before everything after.
    void paint(FrameState& frame, const TextureTargetRef& canvas) const;

private:
    std::shared_ptr<DeviceState> device_;
    PipelineState state_;
    BufferRef vertices_;
    TextureRef blank_;
};

/// Fails unless the program draws a colour.
void checkPaints(const Reflection& reflection);

}  // namespace spvmix::runtime
