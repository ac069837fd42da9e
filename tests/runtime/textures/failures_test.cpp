// Texture programs with faulty sources and arguments, and on a device that fails.
#include <cmath>

#include "tests/runtime/textures/fixture.h"

namespace spvmix::test {
namespace {

/// The suite's device as a host would lend it, with submissions counted and two calls that can be made to fail.
struct UnreliableDevice {
    UnreliableDevice() {
        submissions = 0;
        refusesSubmissions = refusesDescriptors = false;
        auto& gpu = const_cast<runtime::Gpu&>(*lent.state()->gpu);
        gpu.properties.limits.maxDescriptorSetUniformBuffersDynamic = 0;  // So that new values take new sets.
        gpu.vkQueueSubmit = [](VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
            ++submissions;
            return refusesSubmissions ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                      : real().vkQueueSubmit(queue, count, infos, fence);
        };
        gpu.vkCreateDescriptorPool = [](auto... arguments) {
            return refusesDescriptors ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real().vkCreateDescriptorPool(arguments...);
        };
    }

    static const runtime::Gpu& real() { return *device().state()->gpu; }

    static inline int submissions = 0;
    static inline bool refusesSubmissions = false;
    static inline bool refusesDescriptors = false;
    Device lent = valueOf(Device::adopt(device().handles()));
    TextureScheduler scheduler{lent};
};

}  // namespace

TEST_CASE_FIXTURE(Textures, "an error has the user's own line, and leaves the texture transparent") {
    const std::string text = "half4 main(float2 frag) {\n    float x = mixHash(1.0);\n    return half4(missing);\n}\n";
    TextureProgram program = valueOf(scheduler.add({.text = text, .file = "Sign.sksl"}, {2, 2}));
    REQUIRE(hasErrors(program.diagnostics()));
    CHECK(program.diagnostics()[0].location.file == "Sign.sksl");
    CHECK(program.diagnostics()[0].location.line == 3);
    CHECK(program.set("uLevel", 1.0F).empty());
    CHECK(evaluate(program) == Bytes{0, 0, 0, 0});
    CHECK(program.evaluations() == 0);
    CHECK(hasErrors(program.diagnostics()));
}

TEST_CASE_FIXTURE(Textures, "text is SkSL under any name but that of an SDSL file") {
    for (const std::string name : {"console", "deck 2/radar.glsl", "Screen.json"}) {
        const TextureProgram program = valueOf(scheduler.add({.text = sksl("", "1, 2, 3"), .file = name}));
        CHECK(evaluate(program) == Bytes{1, 2, 3, 255});
        const TextureProgram faulty = valueOf(scheduler.add({.text = sksl("", "missing"), .file = name}));
        CHECK(toText(faulty.diagnostics()).starts_with(name + ".sksl:2:"));
    }
}

TEST_CASE_FIXTURE(Textures, "a source that cannot paint a texture is an error") {
    const std::string compute = "shader Test { [numthreads(1, 1, 1)] void CSMain() {} };";
    const std::string needsMesh = pixelShader("stream float4 Normal : NORMAL;", "streams.Normal");
    for (const TextureSource& source :
         std::vector<TextureSource>{{}, {.file = "no/such.sksl"}, {compute, "Test.sdsl"}, {needsMesh, "Test.sdsl"}}) {
        const TextureProgram program = valueOf(scheduler.add(source));
        CHECK(hasErrors(program.diagnostics()));
        CHECK(evaluate(program) == Bytes{0, 0, 0, 0});
    }
}

TEST_CASE_FIXTURE(Textures, "impossible sizes, rates and times are refused") {
    const TextureSource source{.text = clockProgram()};
    for (const TextureOptions& options : std::vector<TextureOptions>{{0, 4}, {4, 1U << 30}, {4, 4, -1}, {4, 4, NAN}}) {
        CHECK(!scheduler.add(source, options));
    }
    TextureProgram program = add(source.text);
    CHECK(hasErrors(program.setSize(0, 0)));
    CHECK(hasErrors(program.setRate(INFINITY)));
    CHECK(hasErrors(scheduler.tick(NAN)));
    CHECK(program.evaluations() == 0);
    CHECK(program.options().width == 1);
    CHECK(program.options().rate == 30);
    CHECK(evaluate(program) == Bytes{0, 0, 0, 255});
}

TEST_CASE_FIXTURE(UnreliableDevice, "all due programs go in one submission, and none is made for nothing") {
    std::vector<TextureProgram> wall;
    while (wall.size() < 20) wall.push_back(valueOf(scheduler.add({.text = clockProgram()}, {1, 1})));
    CHECK(scheduler.tick(1).empty());
    CHECK(scheduler.tick(1).empty());
    CHECK(submissions == 1);
    requireNoErrors(lent.submit([&](Frame& frame) { CHECK(scheduler.tick(frame, 2).empty()); }));
    CHECK(submissions == 2);
    for (const TextureProgram& screen : wall) CHECK(pixelOf(screen)[0] == 20);
    checkNoMessages();
}

TEST_CASE_FIXTURE(UnreliableDevice, "a failure while running keeps the last picture, and stops the program") {
    TextureProgram program = valueOf(scheduler.add({.text = clockProgram()}, {1, 1, 0}));
    CHECK(scheduler.tick(1).empty());
    const auto hasFailed = [&] { return hasErrors(program.diagnostics()); };
    SUBCASE("in its submission") {
        refusesSubmissions = true;
        CHECK(program.setSize(2, 2).empty());
        CHECK(messageOf(scheduler.tick(2)) == "cannot submit commands: out of memory");
        CHECK(program.texture().description().size.width == 1);
    }
    SUBCASE("in the host's frame") {
        refusesDescriptors = true;
        requireNoErrors(lent.submit([&](Frame& frame) {
            // Each tick holds one more descriptor set, until the pool has to grow.
            for (int i = 0; i < 100 && !hasFailed(); ++i) scheduler.tick(frame, 1);
        }));
    }
    REQUIRE(hasFailed());
    refusesSubmissions = refusesDescriptors = false;
    const uint64_t count = program.evaluations();
    CHECK(scheduler.tick(3).empty());
    CHECK(program.evaluations() == count);
    CHECK(pixelOf(program) == Bytes{10, 0, 0, 255});

    CHECK(program.set("uLevel", 5.0F).empty());
    CHECK(scheduler.tick(4).empty());
    CHECK(!hasFailed());
    CHECK(pixelOf(program) == Bytes{40, 5, 0, 255});
    checkNoMessages();
}

TEST_CASE_FIXTURE(UnreliableDevice, "an image outlasts the failure of the submission that would have uploaded it") {
    TextureProgram program = valueOf(scheduler.add({.text = brightener()}, {1, 1}));
    const Texture image = valueOf(toTexture(lent, {2, 1, {10, 20, 30, 255, 10, 20, 30, 255}}));
    CHECK(program.setTexture("image", image).empty());
    refusesSubmissions = true;
    CHECK(hasErrors(scheduler.tick(0)));
    refusesSubmissions = false;
    CHECK(program.setTexture("image", image).empty());
    CHECK(scheduler.tick(0).empty());
    CHECK(pixelOf(program) == Bytes{11, 20, 30, 255});
    checkNoMessages();
}

TEST_CASE_FIXTURE(Textures, "running and resizing leave no Vulkan objects behind") {
    TextureProgram program = add(clockProgram(), {1, 1, 0, Mips::Linear});
    const auto churn = [&] {
        for (uint32_t side = 2; side < 20; ++side) {
            const TextureProgram passing = add(clockProgram());
            CHECK(program.setSize(side, side).empty());
            tick(side);
        }
    };
    churn();
    const size_t count = device().objectCount();
    churn();
    CHECK(device().objectCount() == count);
}

}  // namespace spvmix::test
