#include "samples/scene/engine.h"

#include <cmath>
#include <cstddef>
#include <cstdio>
#include <numbers>
#include <type_traits>
#include <vector>

namespace spvmix::scene {
namespace {

struct Vertex {
    Float3 position;
    Float3 normal;
    Float2 uv;
};

Float3 cross(const Float3& a, const Float3& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The directions of a camera that looks at the origin. Vulkan's y points down.
struct Axes {
    explicit Axes(const Float3& eye)
        : ahead(normalised({-eye[0], -eye[1], -eye[2]})),
          right(normalised(cross(ahead, {0, 1, 0}))),
          down(cross(ahead, right)) {}

    Float3 ahead;
    Float3 right;
    Float3 down;
};

/// `at` gives the vertex for two coordinates from 0 to 1.
template <class At>
Mesh makeGrid(const Device& device, int steps, const At& at) {
    std::vector<Vertex> vertices;
    for (int cell = 0; cell < steps * steps; ++cell) {
        for (const int corner : {0, 1, 2, 2, 1, 3}) {
            const int column = cell % steps + corner % 2;
            const int row = cell / steps + corner / 2;
            vertices.push_back(at(static_cast<float>(column) / static_cast<float>(steps),
                                  static_cast<float>(row) / static_cast<float>(steps)));
        }
    }
    return {require(Buffer::create(device, std::as_bytes(std::span(vertices)))),
            static_cast<uint32_t>(vertices.size())};
}

VkRenderingAttachmentInfo attachmentOf(const Texture* texture, VkClearValue clear) {
    return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = texture ? texture->view() : VK_NULL_HANDLE,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .clearValue = clear};
}

}  // namespace

void require(const Diagnostics& diagnostics) {
    if (hasErrors(diagnostics)) throw std::runtime_error(toText(diagnostics));
    if (!diagnostics.empty()) std::fputs(toText(diagnostics).c_str(), stderr);
}

Float3 normalised(const Float3& vector) {
    const float length = std::hypot(vector[0], vector[1], vector[2]);
    return {vector[0] / length, vector[1] / length, vector[2] / length};
}

Float4x4 placement(const Float3& position, float scale) {
    return {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}, {position[0], position[1], position[2], 1}}};
}

Float4x4 perspectiveFrom(const Float3& eye, float zoom, float aspect) {
    constexpr float kNearest = 1;  // Nothing is too far.
    const Axes axes(eye);
    Float4x4 matrix{};
    for (size_t i = 0; i < 3; ++i)
        matrix[i] = {axes.right[i] * zoom / aspect, axes.down[i] * zoom, axes.ahead[i], axes.ahead[i]};
    const float distance = std::hypot(eye[0], eye[1], eye[2]);
    matrix[3] = {0, 0, distance - kNearest, distance};
    return matrix;
}

Float4x4 parallelFrom(const Float3& direction, float radius) {
    const Axes axes(direction);
    Float4x4 matrix{};
    for (size_t i = 0; i < 3; ++i)
        matrix[i] = {axes.right[i] / radius, axes.down[i] / radius, axes.ahead[i] / (2 * radius), 0};
    matrix[3] = {0, 0, 0.5F, 1};
    return matrix;
}

Mesh makeSphere(const Device& device) {
    return makeGrid(device, 20, [](float u, float v) {
        const float around = 2 * std::numbers::pi_v<float> * u;
        const float down = std::numbers::pi_v<float> * v;
        const Float3 normal{std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)};
        return Vertex{normal, normal, {u, v}};
    });
}

Mesh makeGround(const Device& device) {
    return makeGrid(device, 1, [](float u, float v) { return Vertex{{2 * u - 1, 0, 2 * v - 1}, {0, 1, 0}, {u, v}}; });
}

PipelineState meshState() {
    return {.vertexBindings = {{0, sizeof(Vertex), VK_VERTEX_INPUT_RATE_VERTEX}},
            .vertexAttributes = {{"POSITION0", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, position)},
                                 {"NORMAL0", VK_FORMAT_R32G32B32_SFLOAT, offsetof(Vertex, normal)},
                                 {"TEXCOORD0", VK_FORMAT_R32G32_SFLOAT, offsetof(Vertex, uv)}}};
}

Commands::Commands(const Device& device, VkCommandBuffer commands) : commands_(commands) {
    const auto load = [&](auto& function, const char* name) {
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(
            device.handles().getInstanceProcAddr(device.handles().instance, name));
    };
    load(beginRendering_, "vkCmdBeginRendering");
    load(endRendering_, "vkCmdEndRendering");
    load(barrier_, "vkCmdPipelineBarrier");
    load(setViewport_, "vkCmdSetViewport");
    load(setScissor_, "vkCmdSetScissor");
    load(bindVertices_, "vkCmdBindVertexBuffers");
    load(draw_, "vkCmdDraw");
}

void Commands::beginPass(const Texture* colour, const Texture* depth, const Float4& background) const {
    const VkExtent3D size = (colour ? colour : depth)->description().size;
    const VkRect2D area{{0, 0}, {size.width, size.height}};
    const VkRenderingAttachmentInfo colourInfo =
        attachmentOf(colour, {.color = {{background[0], background[1], background[2], background[3]}}});
    const VkRenderingAttachmentInfo depthInfo = attachmentOf(depth, {.depthStencil = {1, 0}});
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = area,
                               .layerCount = 1,
                               .colorAttachmentCount = colour ? 1U : 0U,
                               .pColorAttachments = &colourInfo,
                               .pDepthAttachment = depth ? &depthInfo : nullptr};
    beginRendering_(commands_, &info);
    const VkViewport viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    setViewport_(commands_, 0, 1, &viewport);
    setScissor_(commands_, 0, 1, &area);
}

void Commands::endPass() const {
    endRendering_(commands_);
    const VkMemoryBarrier written{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    barrier_(commands_, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &written, 0,
             nullptr, 0, nullptr);
}

void Commands::draw(const Mesh& mesh) const {
    VkBuffer buffer = mesh.vertices.handle();
    const VkDeviceSize offset = 0;
    bindVertices_(commands_, 0, 1, &buffer, &offset);
    draw_(commands_, mesh.count, 1, 0, 0);
}

}  // namespace spvmix::scene
