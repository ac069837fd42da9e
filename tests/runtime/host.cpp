// The frames of the tests' engine.
#include "tests/runtime/host.h"

#include <cstring>

namespace spvmix::test {
namespace {

constexpr std::array<float, 15> kVertices{-1, -1, 0, 0, 0, 3, -1, 0, 2, 0, -1, 3, 0, 0, 2};
constexpr std::array<uint16_t, 3> kIndices{0, 1, 2};

void beginOnly(Frame& frame, VkCommandBuffer commands) {
    frame.begin(commands);
}

}  // namespace

Host::Slot::Slot(const Device& device)
    : frame(device),
      target(device, state(), {1, 1}),
      pixel(valueOf(Buffer::create(device, std::array<std::byte, sizeof(Float4)>{}))),
      submission(device) {}

Host::Host(const Device& device)
    : device_(device),
      vertices_(valueOf(Buffer::create(device, std::as_bytes(std::span(kVertices))))),
      indices_(valueOf(Buffer::create(device, std::as_bytes(std::span(kIndices))))) {
    while (slots_.size() < kFramesInFlight) slots_.push_back(std::make_unique<Slot>(device));
}

Host::~Host() {
    for (const auto& slot : slots_) finish(*slot);
    for (const std::string& message : device_.takeMessages()) FAIL_CHECK(message);
}

PipelineState Host::state() {
    return {
        .vertexBindings = {{0, 20, VK_VERTEX_INPUT_RATE_VERTEX}},
        .vertexAttributes = {{"POSITION0", VK_FORMAT_R32G32B32_SFLOAT, 0}, {"TEXCOORD0", VK_FORMAT_R32G32_SFLOAT, 12}},
        .colourTargets = {{kFormat}}};
}

Pipeline Host::pipeline(std::string_view source, const Pipeline* previous) const {
    const LinkOptions options{.supplyVertexStage = true,
                              .previous = previous ? &previous->program().reflection() : nullptr};
    return valueOf(Pipeline::create(device_, link(source, {}, options), state(), previous));
}

Float4 Host::finish(Slot& slot) {
    slot.submission.wait();
    Float4 pixel{};
    std::memcpy(pixel.data(), slot.pixel.bytes().data(), sizeof pixel);
    if (const auto expected = std::exchange(slot.expected, std::nullopt)) CHECK(pixel == *expected);
    return pixel;
}

Host::Slot& Host::record(const std::function<void(Frame&, VkCommandBuffer)>& begin,
                         const std::function<void(Frame&)>& bind) {
    const runtime::Gpu& gpu = *device_.state()->gpu;
    Slot& slot = *slots_[next_++ % kFramesInFlight];
    finish(slot);
    VkCommandBuffer commands = slot.submission.begin().commands();
    begin(slot.frame, commands);
    slot.target.begin(slot.frame, all(-1));
    bind(slot.frame);
    const VkDescriptorBufferInfo& range = vertices_.state()->range;
    gpu.vkCmdBindVertexBuffers(commands, 0, 1, &range.buffer, &range.offset);
    gpu.vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT16);
    gpu.vkCmdDrawIndexed(commands, kIndices.size(), 1, 0, 0, 0);
    slot.target.end(slot.frame);
    constexpr VkImageLayout kReading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkImage image = slot.target.colour(0).state()->image;
    runtime::changeLayout(gpu, commands, image, kFormat, VK_IMAGE_LAYOUT_GENERAL, kReading);
    const VkBufferImageCopy texel{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = {1, 1, 1}};
    gpu.vkCmdCopyImageToBuffer(commands, image, kReading, slot.pixel.handle(), 1, &texel);
    runtime::changeLayout(gpu, commands, image, kFormat, kReading, VK_IMAGE_LAYOUT_GENERAL);
    slot.submission.submit();
    return slot;
}

void Host::submit(LiveProgram& program, const Float4& expected, const std::function<void(Frame&)>& before) {
    const auto begin = [&](Frame& frame, VkCommandBuffer commands) {
        frame.begin(commands);
        if (before) before(frame);
    };
    record(begin, [&](Frame& frame) { requireNoErrors(program.bind(frame)); }).expected = expected;
}

Float4 Host::draw(LiveProgram& program) {
    return draw(beginOnly, [&](Frame& frame) { requireNoErrors(program.bind(frame)); });
}

Float4 Host::draw(const std::function<void(Frame&, VkCommandBuffer)>& begin, const std::function<void(Frame&)>& bind) {
    return finish(record(begin, bind));
}

std::string pixelShader(std::string_view members, std::string_view colour, std::string_view name) {
    return fmt::format(
        "shader {} {{\n{}\nstream float4 Target : SV_Target0;\nvoid PSMain() {{ streams.Target = {}; }}\n}};\n", name,
        members, colour);
}

Texture solid(const Float4& colour, VkImageUsageFlags usage) {
    return valueOf(
        Texture::create(device(), {.format = Host::kFormat, .usage = usage}, std::as_bytes(std::span(colour))));
}

}  // namespace spvmix::test
