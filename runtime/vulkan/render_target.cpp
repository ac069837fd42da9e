// Dynamic rendering to textures of our own.
#include "runtime/vulkan/render_target.h"

#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

VkRenderingAttachmentInfo cleared(Frame& frame, const Texture& texture, VkClearValue clear) {
    frame.state().kept.push_back(texture.state());
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = texture.view(),
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .clearValue = clear};
}

}  // namespace

VkClearValue clearValueFor(const Texture& texture, const Float4& colour) {
    const Format* format = findFormat(texture.description().format);
    VkClearValue clear{};
    for (size_t i = 0; i < 4; ++i) {
        if (format && format->scalar() != Scalar::Float) {
            clear.color.int32[i] = static_cast<int32_t>(colour[i]);
        } else {
            clear.color.float32[i] = colour[i];
        }
    }
    return clear;
}

RenderTarget::RenderTarget(const Device& device, const PipelineState& state, VkExtent2D size, bool resolves)
    : gpu_(device.state()->gpu),
      size_(size),
      hasDepth_(state.depthFormat != VK_FORMAT_UNDEFINED),
      hasStencil_(state.stencilFormat != VK_FORMAT_UNDEFINED) {
    const auto create = [&](VkFormat format, VkSampleCountFlagBits samples,
                            VkImageUsageFlags usage) -> std::optional<Texture> {
        if (format == VK_FORMAT_UNDEFINED) return std::nullopt;
        return require(Texture::create(
            device, {.format = format, .size = {size.width, size.height, 1}, .samples = samples, .usage = usage}));
    };
    for (const ColourTarget& target : state.colourTargets) {
        constexpr VkImageUsageFlags kUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        colours_.push_back(create(target.format, resolves ? VK_SAMPLE_COUNT_1_BIT : state.samples, kUsage));
        if (resolves && state.samples > 1) multisampled_.push_back(create(target.format, state.samples, kUsage));
    }
    depth_ = create(hasDepth_ ? state.depthFormat : state.stencilFormat, state.samples,
                    VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
}

void RenderTarget::begin(Frame& frame, const Float4& background, VkClearDepthStencilValue depthStencil) const {
    std::vector<VkRenderingAttachmentInfo> colours(colours_.size(), {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO});
    for (size_t i = 0; i < colours_.size(); ++i) {
        if (!colours_[i]) continue;
        const VkClearValue clear = clearValueFor(colour(i), background);
        colours[i] = cleared(frame, colour(i), clear);
        if (multisampled_.empty()) continue;
        colours[i] = cleared(frame, multisampled_[i].value(), clear);
        colours[i].resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        colours[i].resolveImageView = colour(i).view();
        colours[i].resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
    }
    VkRenderingAttachmentInfo depth{};
    if (depth_) depth = cleared(frame, *depth_, {.depthStencil = depthStencil});
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, size_},
                               .layerCount = 1,
                               .colorAttachmentCount = countOf(colours),
                               .pColorAttachments = colours.data(),
                               .pDepthAttachment = hasDepth_ ? &depth : nullptr,
                               .pStencilAttachment = hasStencil_ ? &depth : nullptr};
    const VkViewport viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height), 0, 1};
    gpu_->vkCmdBeginRendering(frame.commands(), &info);
    gpu_->vkCmdSetViewport(frame.commands(), 0, 1, &viewport);
    gpu_->vkCmdSetScissor(frame.commands(), 0, 1, &info.renderArea);
}

void RenderTarget::end(Frame& frame) const {
    gpu_->vkCmdEndRendering(frame.commands());
}

}  // namespace spvmix::runtime
