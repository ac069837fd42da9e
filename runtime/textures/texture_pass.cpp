// Draws one triangle over an image that has a linear and an sRGB view.
#include "runtime/textures/texture_pass.h"

#include <algorithm>
#include <bit>

namespace spvmix::runtime {
namespace {

constexpr VkFormat kCanvasFormat = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkFormat kSrgbCanvasFormat = VK_FORMAT_R8G8B8A8_SRGB;
constexpr VkImageLayout kCanvasLayout = VK_IMAGE_LAYOUT_GENERAL;

struct Corner {
    Float4 position;
    Float4 coordinates;
};

constexpr std::array<Corner, 3> kCorners{
    {{{-1, -1, 0, 1}, {0, 0, 0, 1}}, {{3, -1, 0, 1}, {2, 0, 0, 1}}, {{-1, 3, 0, 1}, {0, 2, 0, 1}}}};

// Earlier frames may still be reading the picture, and anything may read it next.
Owned<VkRenderPass> createCanvasPass(const GpuRef& gpu) {
    const VkAttachmentDescription attachment{.format = kCanvasFormat,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .initialLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                             .finalLayout = kCanvasLayout};
    const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
    constexpr VkPipelineStageFlags kAll = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    constexpr VkPipelineStageFlags kOutput = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkAccessFlags kDraw = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const std::array<VkSubpassDependency, 2> dependencies{
        {{VK_SUBPASS_EXTERNAL, 0, kAll, kOutput, VK_ACCESS_MEMORY_WRITE_BIT, kDraw},
         {0, VK_SUBPASS_EXTERNAL, kOutput, kAll, kDraw, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT}}};
    return make(gpu, gpu->vkCreateRenderPass, gpu->vkDestroyRenderPass,
                {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &attachment, 1, &subpass,
                 countOf(dependencies), dependencies.data()},
                "create a render pass");
}

PipelineState canvasState(DeviceState& device) {
    constexpr VkFormat kVector = VK_FORMAT_R32G32B32A32_SFLOAT;
    constexpr int kCoordinateSets = 10;
    PipelineState state{.vertexBindings = {{0, sizeof(Corner), VK_VERTEX_INPUT_RATE_VERTEX}},
                        .vertexAttributes = {{"POSITION0", kVector}, {"SV_POSITION0", kVector}},
                        .colourTargets = {{kCanvasFormat}}};
    for (int set = 0; set < kCoordinateSets; ++set) {
        state.vertexAttributes.push_back({fmt::format("TEXCOORD{}", set), kVector, offsetof(Corner, coordinates)});
    }
    const std::lock_guard lock(device.canvasPassMutex);
    if (!device.canvasPass) device.canvasPass = createCanvasPass(device.gpu);
    state.renderPass = device.canvasPass;
    return state;
}

void recordMips(const Gpu& gpu, VkCommandBuffer commands, const TextureObject& texture) {
    constexpr VkImageLayout kReading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout kFilling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const auto corner = [&](uint32_t mip) {
        const VkExtent3D size = sizeOfMip(texture.description, mip);
        return VkOffset3D{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
    };
    changeLayout(gpu, commands, texture.image, kCanvasFormat, kCanvasLayout, kReading);
    for (uint32_t mip = 1; mip < texture.description.mips; ++mip) {
        const VkImageBlit halving{{VK_IMAGE_ASPECT_COLOR_BIT, mip - 1, 0, 1},
                                  {{}, corner(mip - 1)},
                                  {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                                  {{}, corner(mip)}};
        changeLayout(gpu, commands, texture.image, kCanvasFormat, kReading, kFilling, mip);
        gpu.vkCmdBlitImage(commands, texture.image, kReading, texture.image, kFilling, 1, &halving, VK_FILTER_LINEAR);
        changeLayout(gpu, commands, texture.image, kCanvasFormat, kFilling, kReading, mip);
    }
    changeLayout(gpu, commands, texture.image, kCanvasFormat, kReading, kCanvasLayout);
}

}  // namespace

TexturePass::TexturePass(const Device& device)
    : device_(device.state()),
      state_(canvasState(*device_)),
      vertices_(require(Buffer::create(device, std::as_bytes(std::span(kCorners)))).state()),
      blank_(createTexture(*device_, {}, {})) {}

TextureTargetRef TexturePass::createCanvas(VkExtent2D size, Mips mips) const {
    const GpuRef& gpu = device_->gpu;
    const uint32_t levels = mips == Mips::None ? 1 : std::bit_width(std::max(size.width, size.height));
    auto canvas = std::make_shared<TextureTarget>();
    // A blit filters in the format of the image, whatever its views have.
    canvas->image = createTexture(*device_,
                                  {.format = mips == Mips::Srgb ? kSrgbCanvasFormat : kCanvasFormat,
                                   .size = {size.width, size.height, 1},
                                   .mips = levels,
                                   .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
                                  {}, {}, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT);
    const auto viewOf = [&](VkFormat format, uint32_t count) {
        const bool isWhole = format == canvas->image->description.format && count == levels;
        return isWhole ? canvas->image : createView(gpu, canvas->image, format, count);
    };
    canvas->linear = viewOf(kCanvasFormat, levels);
    canvas->srgb = viewOf(kSrgbCanvasFormat, levels);
    canvas->firstMip = viewOf(kCanvasFormat, 1);
    canvas->framebuffer = make(gpu, gpu->vkCreateFramebuffer, gpu->vkDestroyFramebuffer,
                               {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, state_.renderPass, 1,
                                &canvas->firstMip->view, size.width, size.height, 1},
                               "create a framebuffer");
    return canvas;
}

void TexturePass::paint(FrameState& frame, const TextureTargetRef& canvas) const {
    const Gpu& gpu = *device_->gpu;
    const VkExtent3D size = canvas->linear->description.size;
    const VkRect2D area{{}, {size.width, size.height}};
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    const VkClearValue transparent{};
    const VkRenderPassBeginInfo pass{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     nullptr,
                                     state_.renderPass,
                                     canvas->framebuffer,
                                     area,
                                     1,
                                     &transparent};
    frame.kept.insert(frame.kept.end(), {canvas, vertices_});
    gpu.vkCmdBeginRenderPass(frame.commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    gpu.vkCmdSetViewport(frame.commands, 0, 1, &viewport);
    gpu.vkCmdSetScissor(frame.commands, 0, 1, &area);
    gpu.vkCmdBindVertexBuffers(frame.commands, 0, 1, &vertices_->range.buffer, &vertices_->range.offset);
    gpu.vkCmdDraw(frame.commands, kCorners.size(), 1, 0, 0);
    gpu.vkCmdEndRenderPass(frame.commands);
    if (canvas->image->description.mips > 1) recordMips(gpu, frame.commands, *canvas->image);
}

void checkPaints(const Reflection& reflection) {
    if (std::ranges::any_of(reflection.colourTargets, [](const Varying& target) { return target.location == 0; }))
        return;
    fail(codes::kPipelineMismatch, "the program of a texture needs a 'PSMain' that writes 'SV_Target0'");
}

}  // namespace spvmix::runtime
