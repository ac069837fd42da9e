// The draw of a graphics case: one quad, to targets chosen by what the case expects.
#pragma once

#include <spvmix/live_program.h>

#include "runtime/testing/comparison.h"
#include "runtime/testing/subpass_target.h"

namespace spvmix::runtime {

class QuadDraw {
public:
    /// Takes the `stream.`, `clear.` and `Expected...` parameters, `size`, `pixel`, `face`, `views` and `view`.
    QuadDraw(const Device& device, const Reflection& reflection, CaseHeader& header);

    const PipelineState& state() const { return state_; }
    bool expectsAnything() const;

    /// Draws and compares. Returns the pixel of the first target.
    std::vector<double> run(const Device& device, LiveProgram& program, Comparison& comparison) const;

private:
    struct Target {
        std::optional<std::array<uint8_t, 4>> bytes;
        std::optional<std::vector<Number>> values;
    };

    void readAttributes(CaseHeader& header);
    void readTargets(CaseHeader& header);
    void readDepthAndStencil(CaseHeader& header);
    void readViews(const Device& device, CaseHeader& header);
    std::vector<uint16_t> indices() const;
    std::vector<double> readPixel(const Device& device, const Texture& texture) const;
    std::vector<double> readPixel(std::span<const std::byte> texels, VkFormat texelFormat) const;
    void compareDepthAndStencil(const Device& device, const Texture& texture, Comparison& comparison) const;
    std::vector<double> compareTarget(size_t index, std::vector<double> pixel, Comparison& comparison) const;

    const Reflection& reflection_;
    PipelineState state_;
    std::array<std::vector<std::byte>, 4> vertices_;
    std::vector<Target> targets_;
    Float4 clearColour_{0, 0, 0, 1};
    VkClearDepthStencilValue clearDepthStencil_{1, 0};
    Number depth_;
    Number stencil_;
    Number primitiveCount_;
    std::array<uint32_t, 3> size_{};
    std::array<uint32_t, 3> pixel_{};
    std::optional<std::array<uint32_t, 3>> meshGroups_;
    uint32_t view_ = 0;
    std::optional<SubpassTarget> subpass_;
};

}  // namespace spvmix::runtime
