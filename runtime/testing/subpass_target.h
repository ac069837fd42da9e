// A colour target with a render pass, for the cases that dynamic rendering cannot draw on every device: those with
// input attachments, or with several views.
#pragma once

#include <spvmix/live_program.h>

#include <utility>
#include <vector>

#include "runtime/testing/header.h"
#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

class SubpassTarget {
public:
    static bool isNeeded(const Reflection& reflection, uint32_t views);

    /// Takes the `attachment.` parameters. The target has a layer for each view.
    SubpassTarget(const Device& device, const Reflection& reflection, CaseHeader& header, const PipelineState& state,
                  VkExtent2D size, uint32_t views);

    VkRenderPass renderPass() const { return renderPass_; }
    const Texture& colour() const { return colour_; }

    void setInputs(Parameters& parameters) const;
    /// Clears and starts the pass, with the viewport and scissor on the whole target.
    void begin(Frame& frame, const Float4& background) const;
    void end(Frame& frame) const;

private:
    void makeInputs(const Device& device, const Reflection& reflection, CaseHeader& header);
    void makeRenderPass(uint32_t views);

    GpuRef gpu_;
    VkExtent2D size_;
    Texture colour_;
    std::vector<std::pair<const Resource*, Texture>> inputs_;
    Owned<VkRenderPass> renderPass_;
    Owned<VkFramebuffer> framebuffer_;
};

}  // namespace spvmix::runtime
