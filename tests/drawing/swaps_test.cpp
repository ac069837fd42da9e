// A long session of edits, with all that an engine does meanwhile.
#include <algorithm>

#include "tests/drawing/strip.h"
#include "tests/support/system.h"

namespace spvmix::test {
namespace {

std::string variantOf(size_t swap) {
    constexpr std::array<std::pair<const char*, const char*>, 4> kVariants{{
        {"float Own; cbuffer View { float Count; } cbuffer Draw { float Step; }", "0"},
        {"cbuffer Draw { float4 Pad; float Step; } cbuffer View { float2 Gap; float Count; } rgroup View { "
         "Texture2D<float> Map; } float Own;",
         "Map.Load(0) - Count"},
        {"cbuffer View { float Count; } cbuffer B { float Own; } cbuffer Draw { float Step; } "
         "rgroup Table { Texture2D<float> Maps[64]; SamplerState S { AddressU = Wrap; }; }",
         "Maps[63].SampleLevel(S, 0, 0) - Count"},
        {"[[vk::push_constant]] cbuffer Draw { float Step; } float Own; StructuredBuffer<float> Zero; cbuffer View { "
         "float Count; }",
         "Zero[0]"},
    }};
    const auto& [members, zero] = kVariants[swap % kVariants.size()];
    return shaderOf(members, fmt::format("Count * 1000 + Own + Step + 0.5 * round({})", zero));
}

/// Each of its threads draws every instance twice, with values for each draw in a scope of its own.
struct Engine {
    static constexpr size_t kThreads = 3, kInstances = 3;

    Engine(const Device& on, Reloader& reloader) : own(on) {
        for (size_t i = 0; i < kInstances; ++i) {
            instances.push_back(valueOf(reloader.add({.input = "Test", .setPerGroup = true}, Strip::state())));
            requireNoErrors(instances.back()->parameters().set("Test.Own", static_cast<float>(100 * i)));
        }
        for (size_t thread = 0; thread < kThreads; ++thread) {
            parts.emplace_back([this, thread, draw = ParameterScope(on, "Draw")](Recorder& recorder) {
                recorder.frame.skipRepeatedBinds(thread != 0);
                for (const ParameterScope& scope : {view, table, draw}) recorder.frame.use(scope);
                for (size_t i = 0; i < 2 * kInstances; ++i) {
                    CHECK(draw.parameters().set("Test.Step", static_cast<float>(10 * thread + i)).empty());
                    recorder.draw(*instances[i / 2]);
                }
            });
        }
    }

    void submit(size_t count) {
        const Texture map = texelOf(static_cast<float>(count), own);
        requireNoErrors(view.parameters().set("Test.Count", static_cast<float>(count)));
        requireNoErrors(view.parameters().set("Test.Map", map));
        requireNoErrors(table.parameters().set("Test.Maps", map, 63));
        Row expected;
        for (size_t thread = 0; thread < kThreads; ++thread) {
            for (size_t i = 0; i < 2 * kInstances; ++i) {
                const size_t instance = i / 2;
                expected.push_back(static_cast<float>(1000 * count + 100 * instance + 10 * thread + i));
            }
        }
        strip.submitParts(parts, expected);
    }

    Device own;
    std::vector<std::shared_ptr<LiveProgram>> instances;
    ParameterScope view{own, "View"}, table{own, "Table"};
    std::vector<Strip::Record> parts;
    Strip strip{own};
};

}  // namespace

TEST_CASE(
    "threads: a thousand swaps with scopes, instances and frames in flight leave no message, no growth and no leak") {
    ShaderLibrary library;
    library.setSource("Test.sdsl", variantOf(0));
    std::shared_ptr<runtime::MessageLog> messages;
    {
        const Device own = valueOf(Device::create({.validation = true}));
        messages = own.state()->gpu->messages;
        // Rehearsals, each on an instance of its own, would take a minute. Their own tests look for leaks.
        setVariable("MESA_SHADER_CACHE_DISABLE", "true");
        Reloader reloader(own, library, {.watchFiles = false});
        setVariable("MESA_SHADER_CACHE_DISABLE", nullptr);
        Engine engine(own, reloader);
        // Which old objects are still about depends on the threads' timing, so only growth is a fault.
        size_t early = 0;
        for (size_t swap = 1; swap <= 1000; ++swap) {
            library.setSource("Test.sdsl", variantOf(swap));
            reloader.reload();
            const ReloadReport report = nextReport(reloader);
            REQUIRE(report.swaps.size() == Engine::kInstances);
            REQUIRE(report.diagnostics.empty());
            engine.submit(swap);
            if (swap <= 100) early = std::max(early, own.objectCount());
        }
        CHECK(own.objectCount() <= early + 20);
        CHECK(library.statistics().liveFragments <= 2);
    }
    // The layer reports each object that outlives its device, and the device must really be gone.
    CHECK(messages.use_count() == 1);
    CHECK(messages->take().empty());
}

}  // namespace spvmix::test
