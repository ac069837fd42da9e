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

}  // namespace

RenderTarget::RenderTarget(const Device& device, const PipelineState& state, VkExtent2D size)
    : gpu_(device.state()->gpu), size_(size), hasStencil_(state.stencilFormat != VK_FORMAT_UNDEFINED) {
    const auto create = [&](VkFormat format, VkSampleCountFlagBits samples, VkImageUsageFlags usage) {
        return require(Texture::create(
            device, {.format = format, .size = {size.width, size.height, 1}, .samples = samples, .usage = usage}));
    };
    for (const ColourTarget& target : state.colourTargets) {
        constexpr VkImageUsageFlags kUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
        colours_.push_back(create(target.format, VK_SAMPLE_COUNT_1_BIT, kUsage));
        if (state.samples > 1) multisampled_.push_back(create(target.format, state.samples, kUsage));
    }
    if (state.depthFormat != VK_FORMAT_UNDEFINED) {
        depth_ = create(state.depthFormat, state.samples, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    }
}

void RenderTarget::begin(Frame& frame, const Float4& background, VkClearDepthStencilValue depthStencil) const {
    std::vector<VkRenderingAttachmentInfo> colours;
    for (size_t i = 0; i < colours_.size(); ++i) {
        const VkClearValue clear = clearValueFor(colours_[i], background);
        VkRenderingAttachmentInfo& colour = colours.emplace_back(cleared(frame, colours_[i], clear));
        if (multisampled_.empty()) continue;
        colour = cleared(frame, multisampled_[i], clear);
        colour.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        colour.resolveImageView = colours_[i].view();
        colour.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
    }
    VkRenderingAttachmentInfo depth{};
    if (depth_) depth = cleared(frame, *depth_, {.depthStencil = depthStencil});
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, size_},
                               .layerCount = 1,
                               .colorAttachmentCount = countOf(colours),
                               .pColorAttachments = colours.data(),
                               .pDepthAttachment = depth_ ? &depth : nullptr,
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
