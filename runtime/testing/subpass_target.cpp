#include "runtime/testing/subpass_target.h"

#include <algorithm>
#include <map>

#include "runtime/testing/contents.h"
#include "runtime/vulkan/render_target.h"

namespace spvmix::runtime {
namespace {

/// Every device with multiview has this many.
constexpr uint32_t kMaxViews = 6;

bool isInputAttachment(const Resource& resource) {
    return resource.kind == ResourceKind::InputAttachment;
}

Texture makeViewLayers(const Device& device, const PipelineState& state, VkExtent2D size, uint32_t views) {
    if (views == 0 || views > kMaxViews) fail(codes::kInvalidCase, "a case has 1 to {} views", kMaxViews);
    if (state.colourTargets.size() != 1 || state.depthFormat != VK_FORMAT_UNDEFINED)
        fail(codes::kInvalidCase, "a case with views or input attachments has one colour target, and no depth");
    if (views > 1) device.state()->gpu->need("multiview", "a case with several views");
    return require(Texture::create(device, {.format = state.colourTargets[0].format,
                                            .size = {size.width, size.height, 1},
                                            .isLayered = views > 1,
                                            .layers = views,
                                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
}

VkAttachmentDescription describeAttachment(const Texture& texture, VkAttachmentLoadOp load) {
    return {.format = texture.description().format,
            .samples = texture.description().samples,
            .loadOp = load,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
            .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
}

}  // namespace

bool SubpassTarget::isNeeded(const Reflection& reflection, uint32_t views) {
    return views != 1 || std::any_of(reflection.resources.begin(), reflection.resources.end(), isInputAttachment);
}

SubpassTarget::SubpassTarget(const Device& device, const Reflection& reflection, CaseHeader& header,
                             const PipelineState& state, VkExtent2D size, uint32_t views)
    : gpu_(device.state()->gpu), size_(size), colour_(makeViewLayers(device, state, size, views)) {
    makeInputs(device, reflection, header);
    if (views > 1 && !inputs_.empty()) fail(codes::kInvalidCase, "a case with input attachments has one view");
    makeRenderPass(views);
    std::vector<VkImageView> images{colour_.view()};
    for (const auto& input : inputs_) images.push_back(input.second.view());
    framebuffer_ = make(gpu_, gpu_->vkCreateFramebuffer, gpu_->vkDestroyFramebuffer,
                        {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, renderPass_, countOf(images),
                         images.data(), size.width, size.height, 1},
                        "create a framebuffer");
}

void SubpassTarget::makeInputs(const Device& device, const Reflection& reflection, CaseHeader& header) {
    std::vector<std::string_view> keys;
    for (const Resource& resource : reflection.resources)
        if (isInputAttachment(resource)) keys.push_back(resource.key);
    std::map<std::string_view, Literal> contents;
    for (const auto& [name, value] : header.takeAll("attachment")) {
        const auto key = matchKey(name, keys);
        if (!key) refuseName(name, "input attachment", keys);
        contents[*key] = parseLiteral(value);
    }
    const uint32_t most = gpu_->properties.limits.maxPerStageDescriptorInputAttachments;
    for (const Resource& resource : reflection.resources) {
        if (!isInputAttachment(resource)) continue;
        if (resource.attachmentIndex >= most)
            fail(codes::kDeviceLimit, "the device has {} input attachments, but '{}' is number {}", most, resource.key,
                 resource.attachmentIndex);
        const auto content = contents.find(resource.key);
        inputs_.emplace_back(
            &resource, makeAttachment(device, resource, content == contents.end() ? nullptr : &content->second, size_));
    }
}

void SubpassTarget::makeRenderPass(uint32_t views) {
    std::vector attachments{describeAttachment(colour_, VK_ATTACHMENT_LOAD_OP_CLEAR)};
    std::vector<VkAttachmentReference> read;
    for (const auto& [resource, texture] : inputs_) {
        read.resize(std::max<size_t>(read.size(), resource->attachmentIndex + 1), {VK_ATTACHMENT_UNUSED});
        read[resource->attachmentIndex] = {countOf(attachments), VK_IMAGE_LAYOUT_GENERAL};
        attachments.push_back(describeAttachment(texture, VK_ATTACHMENT_LOAD_OP_LOAD));
    }
    const VkAttachmentReference written{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{0, VK_PIPELINE_BIND_POINT_GRAPHICS, countOf(read), read.data(), 1, &written};
    const uint32_t mask = (1U << views) - 1;
    const VkRenderPassMultiviewCreateInfo multiview{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 1,
                                                    &mask};
    renderPass_ = make(gpu_, gpu_->vkCreateRenderPass, gpu_->vkDestroyRenderPass,
                       {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, views > 1 ? &multiview : nullptr, 0,
                        countOf(attachments), attachments.data(), 1, &subpass},
                       "create a render pass");
}

void SubpassTarget::setInputs(Parameters& parameters) const {
    for (const auto& [resource, texture] : inputs_) require(parameters.set(resource->key, texture));
}

void SubpassTarget::begin(Frame& frame, const Float4& background) const {
    const VkClearValue clear = clearValueFor(colour_, background);
    const VkRenderPassBeginInfo info{
        VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, renderPass_, framebuffer_, {{}, size_}, 1, &clear};
    const VkViewport viewport{0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height), 0, 1};
    gpu_->vkCmdBeginRenderPass(frame.commands(), &info, VK_SUBPASS_CONTENTS_INLINE);
    gpu_->vkCmdSetViewport(frame.commands(), 0, 1, &viewport);
    gpu_->vkCmdSetScissor(frame.commands(), 0, 1, &info.renderArea);
}

void SubpassTarget::end(Frame& frame) const {
    gpu_->vkCmdEndRenderPass(frame.commands());
}

}  // namespace spvmix::runtime
