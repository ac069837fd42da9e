// The host's own buffers, descriptor sets, push constants and memory.
#include <cstring>
#include <random>

#include "tests/drawing/strip.h"

namespace spvmix::test {
namespace {

/// A set with one dynamic constant buffer, whose slots of 256 bytes start with 1, 2, 3 and 4.
struct OwnSet {
    OwnSet() {
        using namespace runtime;
        const GpuRef& gpu = device().state()->gpu;
        for (size_t i = 0; i < 4; ++i) {
            const auto value = static_cast<float>(i + 1);
            std::memcpy(&buffer.bytes()[256 * i], &value, sizeof value);
        }
        layout =
            make(gpu, gpu->vkCreateDescriptorSetLayout, gpu->vkDestroyDescriptorSetLayout,
                 {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding}, "create a set layout");
        const VkDescriptorPoolSize size{binding.descriptorType, 1};
        pool = make(gpu, gpu->vkCreateDescriptorPool, gpu->vkDestroyDescriptorPool,
                    {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size}, "create a pool");
        const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                               layout.address()};
        check(gpu->vkAllocateDescriptorSets(gpu->device, &info, &set), "allocate a set");
        const VkDescriptorBufferInfo range{buffer.handle(), 0, 16};
        const VkWriteDescriptorSet write{
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, binding.descriptorType, nullptr, &range};
        gpu->vkUpdateDescriptorSets(gpu->device, 1, &write, 0, nullptr);
        state.hostSets = {{0, layout, {binding}}};
    }

    VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    Buffer buffer = bufferOf(Row(256));
    runtime::Owned<VkDescriptorSetLayout> layout;
    runtime::Owned<VkDescriptorPool> pool;
    VkDescriptorSet set = VK_NULL_HANDLE;
    PipelineState state = Strip::state();
    Strip strip;
};

/// Lends what the allocator of another device gives.
class CountingAllocator : public MemoryAllocator {
public:
    VkResult allocate(const MemoryRequest& request, MemoryRange& range) override {
        if (isFull) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        ++(request.image ? images : buffers);
        ++live;
        return functionsOf(device()).allocator->allocate(request, range);
    }

    void release(const MemoryRange& range) override {
        --live;
        functionsOf(device()).allocator->release(range);
    }

    int images = 0, buffers = 0, live = 0;
    bool isFull = false;
};

int liveBlocks = 0, madeBlocks = 0;

Device deviceThatCountsBlocks() {
    liveBlocks = madeBlocks = 0;
    Device lent = lentDevice();
    functionsOf(lent).vkAllocateMemory = [](auto... arguments) {
        ++liveBlocks, ++madeBlocks;
        return functionsOf(device()).vkAllocateMemory(arguments...);
    };
    functionsOf(lent).vkFreeMemory = [](auto... arguments) {
        --liveBlocks;
        functionsOf(device()).vkFreeMemory(arguments...);
    };
    return lent;
}

}  // namespace

TEST_CASE_FIXTURE(OwnSet, "the host's descriptor set is bound beside ours") {
    LiveProgram program =
        programOf("cbuffer View { float Time; } cbuffer Material { float Own = 10; }", "Time + Own", state);
    CHECK(program.pipeline().setLayout(0) == layout);
    CHECK(!program.parameters().has("Test.Time"));
    const Row row = strip.draw([&](Recorder& recorder) {
        recorder.frame.skipRepeatedBinds();
        CHECK(onlyMessage(program.bind(recorder.frame)) == "set 0 is the host's, but none was given to 'Frame::use'");
        recorder.frame.use(0, set);
        CHECK(onlyMessage(program.bind(recorder.frame)) ==
              "the host's set 0 has 1 dynamic buffers, but was given 0 offsets");
        for (const uint32_t offset : {0U, 512U}) {
            recorder.frame.use(0, set, std::span(&offset, 1));
            recorder.draw(program);
        }
    });
    CHECK(row == Row{11, 13});
}

TEST_CASE_FIXTURE(OwnSet, "what the host's set lacks is named") {
    const auto refusalOf = [&](const char* members, const char* value) {
        return onlyMessage(Pipeline::create(device(), linkGroups(members, value), state).diagnostics);
    };
    CHECK(refusalOf("cbuffer View { float Time; } rgroup View { Texture2D<float> Sky; }", "Time + Sky.Load(0)") ==
          "'Test.Sky' is at binding 1 of set 0, which the host's layout lacks");
    CHECK(refusalOf("Texture2D<float> Sky;", "Sky.Load(0)") ==
          "'Test.Sky' is at binding 0 of set 0, which the host's layout gives another type");
    state.hostSets[0].bindings[0].stageFlags = VK_SHADER_STAGE_VERTEX_BIT;
    CHECK(refusalOf("cbuffer View { float Time; }", "Time") ==
          "'View' is at binding 0 of set 0, which the host's layout hides from a stage that uses it");
}

TEST_CASE("the host's buffer stands for a constant buffer until a member is set, or moves") {
    Strip strip;
    const char* const members = "cbuffer View { float Time; float Gain; }";
    LiveProgram program = programOf(members, "Time + Gain");
    Parameters& parameters = program.parameters();
    Row content(128);
    content[64] = 1, content[65] = 20;
    const Buffer whole = bufferOf(content);
    const Buffer hosts = Buffer::wrap({whole.handle(), 256, VK_WHOLE_SIZE});
    CHECK(parameters.set("View", hosts).empty());
    CHECK(strip.draw(program) == Row{21});
    CHECK(parameters.set("Test.Gain", 5.0F).empty());
    CHECK(strip.draw(program) == Row{5});
    CHECK(parameters.set("View", hosts).empty());
    CHECK(onlyMessage(parameters.set("View", bufferOf({1}))) == "'View' has 16 bytes, but was given a buffer of 4");
    CHECK(hasErrors(parameters.set("View", Buffer::wrap({whole.handle(), 1, 64}))));
    CHECK(program.swap(programOf(members, "Time - Gain * -2").pipeline()).empty());
    CHECK(strip.draw(program) == Row{41});
    CHECK(onlyMessage(program.swap(programOf("cbuffer View { float Gain; }", "Gain").pipeline())) ==
          "the host's buffer for 'View' was set for a layout without 'Test.Gain' at offset 0");
    CHECK(strip.draw(program) == Row{5});

    const ParameterScope view(device(), "View");
    CHECK(view.parameters().set("View", hosts).empty());
    LiveProgram other = programOf(members, "Time * Gain");
    CHECK(strip.draw([&](Recorder& recorder) { recorder.frame.use(view), recorder.draw(other); }) == Row{20});
}

TEST_CASE("the host can push constants through our layout") {
    Strip strip;
    LiveProgram program = programOf("[[vk::push_constant]] cbuffer P { float Value = 1; }", "Value");
    const Row row = strip.draw([&](Recorder& recorder) {
        recorder.draw(program);
        const float value = 2;
        const Pipeline& pipeline = program.pipeline();
        functionsOf(device()).vkCmdPushConstants(recorder.frame.commands(), pipeline.layout(), pipeline.layoutStages(),
                                                 0, sizeof value, &value);
        recorder.draw();
        recorder.draw(program);
    });
    CHECK(row == Row{1, 2, 1});
}

TEST_CASE("ten thousand textures and as many buffers take few allocations") {
    {
        const Device lent = deviceThatCountsBlocks();
        std::vector<Texture> textures;
        std::vector<Buffer> buffers;
        const std::vector<std::byte> content(1000);
        while (textures.size() < 10000) {
            textures.push_back(valueOf(Texture::create(lent, {.size = {32, 32, 1}}, std::span(content).first(4))));
            buffers.push_back(valueOf(Buffer::create(lent, content)));
        }
        CHECK(madeBlocks < 20);
    }
    CHECK(liveBlocks == 0);
    checkNoMessages();
}

TEST_CASE("buffers that come and go never overlap, and their memory is used again") {
    const Device lent = deviceThatCountsBlocks();
    std::mt19937 random(3);
    std::vector<std::pair<Buffer, std::vector<std::byte>>> live;
    for (int step = 0; step < 2000; ++step) {
        if (live.size() > random() % 60) {
            const auto chosen = live.begin() + static_cast<ptrdiff_t>(random() % live.size());
            REQUIRE(std::memcmp(chosen->first.bytes().data(), chosen->second.data(), chosen->second.size()) == 0);
            live.erase(chosen);
        } else {
            std::vector<std::byte> content(1 + random() % (size_t{1} << (random() % 17)));
            std::memset(content.data(), step, content.size());
            live.emplace_back(valueOf(Buffer::create(lent, content)), content);
        }
    }
    live.clear();
    CHECK(
        Buffer::create(lent, std::vector<std::byte>(size_t{4} << 20)));  // Only if all that was freed has been joined.
    CHECK(madeBlocks == 1);
    checkNoMessages();
}

TEST_CASE("buffers that share a block have addresses of their own") {
    Strip strip;
    LiveProgram program = programOf("uint64_t Address;", "vk::RawBufferLoad<float>(Address + 4)");
    for (const std::array buffers{bufferOf({0, 1}), bufferOf({0, 2})}; const float value : {1.0F, 2.0F}) {
        requireNoErrors(program.parameters().set("Test.Address", uint64_t{buffers[value == 1 ? 0 : 1].address()}));
        CHECK(strip.draw(program) == Row{value});
    }
}

TEST_CASE("the host's allocator serves every buffer and texture, and gets them all back") {
    const auto allocator = std::make_shared<CountingAllocator>();
    {
        const Device lent = lentDevice({.allocator = allocator});
        functionsOf(lent).vkAllocateMemory = nullptr;
        Strip strip(lent);
        LiveProgram program =
            programOf("Texture2D<float> Map; float Bias = 1;", "Map.Load(0) + Bias", Strip::state(), lent);
        requireNoErrors(program.parameters().set("Test.Map", texelOf(4, lent)));
        CHECK(strip.draw(program) == Row{5});
        allocator->isFull = true;
        CHECK(onlyMessage(Texture::create(lent, {}).diagnostics) == "cannot allocate memory: out of memory");
    }
    CHECK(allocator->images > 0);
    CHECK(allocator->buffers > 0);
    CHECK(allocator->live == 0);
}

}  // namespace spvmix::test
