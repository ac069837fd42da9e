#include "tests/drawing/strip.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace spvmix::test {

using namespace runtime;

namespace {

constexpr uint32_t kWidth = 1024;
constexpr float kUndrawn = -1;

}  // namespace

void Recorder::draw() {
    const Gpu& gpu = *frame.state().device->gpu;
    const VkViewport viewport{0, 0, kWidth, 1, 0, 1};
    const VkRect2D pixel{{static_cast<int32_t>(next_++), 0}, {1, 1}};
    gpu.vkCmdSetViewport(frame.commands(), 0, 1, &viewport);
    gpu.vkCmdSetScissor(frame.commands(), 0, 1, &pixel);
    gpu.vkCmdDraw(frame.commands(), 3, 1, 0, 0);
}

void Recorder::draw(LiveProgram& program) {
    const Diagnostics report = program.bind(frame);
    if (!report.empty()) FAIL_CHECK(toText(report));
    if (!hasErrors(report)) draw();
}

struct Strip::Part {
    explicit Part(const Device& device) : gpu(device.state()->gpu), frame(device) {
        pool =
            make(gpu, gpu->vkCreateCommandPool, gpu->vkDestroyCommandPool,
                 {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, gpu->queueFamily}, "create a command pool");
        const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
        check(gpu->vkAllocateCommandBuffers(gpu->device, &info, &commands), "allocate a command buffer");
    }

    void record(const Record& draws, uint32_t firstPixel) {
        const VkCommandBufferInheritanceRenderingInfo rendering{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
            .colorAttachmentCount = 1,
            .pColorAttachmentFormats = &kFormat,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
        const VkCommandBufferInheritanceInfo inherited{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, &rendering};
        const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                            VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited};
        check(gpu->vkResetCommandPool(gpu->device, pool, 0), "reset a command pool");
        check(gpu->vkBeginCommandBuffer(commands, &info), "begin a command buffer");
        frame.beginSecondary(commands);
        Recorder recorder(frame, firstPixel);
        draws(recorder);
        check(gpu->vkEndCommandBuffer(commands), "end a command buffer");
    }

    GpuRef gpu;
    Frame frame;
    Owned<VkCommandPool> pool;
    VkCommandBuffer commands = VK_NULL_HANDLE;
};

struct Strip::Slot {
    explicit Slot(const Device& device)
        : target(valueOf(Texture::create(
              device, {.format = kFormat, .size = {kWidth, 1, 1}, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}))),
          pixels(createBuffer(device.state()->gpu, kWidth * sizeof(float))),
          submission(device) {}

    Texture target;
    BufferRef pixels;
    std::vector<Part> parts;
    Submission submission;
    Frame* frame = nullptr;
    Row expected;
};

Strip::Strip(const Device& device) : device_(device) {
    while (slots_.size() < kFramesInFlight) slots_.push_back(std::make_unique<Slot>(device));
}

Strip::~Strip() {
    for (const auto& slot : slots_) finish(*slot);
    for (const std::string& message : device_.takeMessages()) FAIL_CHECK(message);
    checkNoMessages();
}

Row Strip::finish(Slot& slot) {
    slot.submission.wait();
    Row row(kWidth);
    std::memcpy(row.data(), slot.pixels->bytes.data(), slot.pixels->bytes.size());
    while (!row.empty() && row.back() == kUndrawn) row.pop_back();
    if (!slot.expected.empty()) CHECK(row == std::exchange(slot.expected, {}));
    return row;
}

Strip::Slot& Strip::begin(bool hasParts) {
    Slot& slot = *slots_[next_++ % kFramesInFlight];
    finish(slot);
    slot.frame = &slot.submission.begin();
    slot.frame->skipRepeatedBinds(false);
    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = slot.target.view(),
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .clearValue = {.color = {.float32 = {kUndrawn}}}};
    VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                         .renderArea = {{}, {kWidth, 1}},
                         .layerCount = 1,
                         .colorAttachmentCount = 1,
                         .pColorAttachments = &colour};
    if (hasParts) info.flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    functionsOf(device_).vkCmdBeginRendering(slot.frame->commands(), &info);
    return slot;
}

void Strip::end(Slot& slot, Row expected) {
    const Gpu& gpu = functionsOf(device_);
    VkCommandBuffer commands = slot.frame->commands();
    gpu.vkCmdEndRendering(commands);
    constexpr VkImageLayout kReading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkImage image = slot.target.state()->image;
    changeLayout(gpu, commands, image, kFormat, VK_IMAGE_LAYOUT_GENERAL, kReading);
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {kWidth, 1, 1}};
    gpu.vkCmdCopyImageToBuffer(commands, image, kReading, slot.pixels->buffer, 1, &all);
    changeLayout(gpu, commands, image, kFormat, kReading, VK_IMAGE_LAYOUT_GENERAL);
    slot.submission.submit();
    slot.expected = std::move(expected);
}

void Strip::submit(const Record& record, Row expected) {
    Slot& slot = begin(/*hasParts=*/false);
    Recorder recorder(*slot.frame, 0);
    record(recorder);
    end(slot, std::move(expected));
}

void Strip::submitParts(std::span<const Record> parts, Row expected) {
    Slot& slot = begin(/*hasParts=*/true);
    while (slot.parts.size() < parts.size()) slot.parts.emplace_back(device_);
    std::vector<std::thread> threads;
    std::vector<VkCommandBuffer> secondaries;
    for (uint32_t i = 0; i < parts.size(); ++i) {
        threads.emplace_back([&, i] { slot.parts[i].record(parts[i], i * countOf(expected) / countOf(parts)); });
        secondaries.push_back(slot.parts[i].commands);
    }
    for (std::thread& thread : threads) thread.join();
    const Gpu& gpu = functionsOf(device_);
    const auto execute =
        reinterpret_cast<PFN_vkCmdExecuteCommands>(gpu.vkGetDeviceProcAddr(gpu.device, "vkCmdExecuteCommands"));
    execute(slot.frame->commands(), countOf(secondaries), secondaries.data());
    end(slot, std::move(expected));
}

Row Strip::draw(const Record& record) {
    submit(record, {});
    return finish(*slots_[(next_ - 1) % kFramesInFlight]);
}

Row Strip::draw(LiveProgram& program) {
    return draw([&](Recorder& recorder) { recorder.draw(program); });
}

std::string shaderOf(std::string_view members, std::string_view value, std::string_view name) {
    return fmt::format(R"(shader {} {{
        {}
        stream uint Corner : SV_VertexID; stream float4 Clip : SV_Position; stream float Target : SV_Target0;
        void VSMain() {{ streams.Clip = float4(streams.Corner == 1 ? 3 : -1, streams.Corner == 2 ? 3 : -1, 0.5, 1); }}
        void PSMain() {{ streams.Target = {}; }} }};)",
                       name, members, value);
}

Program linkGroups(std::string_view members, std::string_view value) {
    return link(shaderOf(members, value), {}, {.setPerGroup = true});
}

LiveProgram programOf(std::string_view members, std::string_view value, const PipelineState& state, const Device& on) {
    return LiveProgram(valueOf(Pipeline::create(on, linkGroups(members, value), state)));
}

Texture texelOf(float value, const Device& on) {
    return valueOf(Texture::create(on, {.format = Strip::kFormat}, std::as_bytes(std::span(&value, 1))));
}

Buffer bufferOf(const Row& values) {
    return valueOf(Buffer::create(device(), std::as_bytes(std::span(values))));
}

Device lentDevice(const HostServices& services) {
    return valueOf(Device::adopt(device().handles(), nullptr, services));
}

std::string onlyMessage(const Diagnostics& diagnostics) {
    return diagnostics.size() == 1 ? diagnostics[0].message
                                   : fmt::format("{} diagnostics: {}", diagnostics.size(), toText(diagnostics));
}

}  // namespace spvmix::test
