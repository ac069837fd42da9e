// What a bind records, writes and allocates, and that the picture is right whatever it leaves out.
#include <algorithm>
#include <optional>
#include <random>

#include "runtime/program/pipeline.h"
#include "tests/drawing/scene/scene.h"
#include "tests/drawing/strip.h"

namespace spvmix::test {

TEST_CASE("a scene has the same pixels however it is recorded") {
    Scene scene(device(), 3, 300);
    const std::vector<std::byte> expected = scene.picture(Way::ByHand, 2);
    CHECK(expected != scene.picture(Way::ByHand, 0));
    CHECK(std::count(expected.begin(), expected.end(), std::byte{255}) >= 100);
    for (const Way way : {Way::Programs, Way::ProgramsSkipping, Way::Scopes}) CHECK(scene.picture(way, 2) == expected);
    checkNoMessages();
}

TEST_CASE("a steady frame allocates nothing, writes no descriptor, and binds no more than one written by hand") {
    constexpr size_t kMaterials = 200, kDraws = 10000;
    // Without the validation layer, which allocates.
    const Device own = valueOf(Device::create());
    Scene scene(own, kMaterials, kDraws);
    const CommandSpy spy(own, /*forwards=*/false);
    runtime::Submission submission(own);
    VkCommandBuffer commands = submission.begin().commands();
    std::array<Frame, 2> frames{Frame(own), Frame(own)};
    const auto steadyCounts = [&](Way way) {
        size_t allocated = 0;
        for (int i = 0; i < 10; ++i) {
            CommandSpy::take();
            const size_t before = allocationCount();
            frames[i % 2].begin(commands);
            scene.record(way, frames[i % 2], static_cast<float>(i));
            allocated = allocationCount() - before;
        }
        const CallCounts counts = CommandSpy::take();
        CHECK(allocated == 0);
        CHECK(counts.descriptorWrites == 0);
        CHECK(counts.draws == kDraws);
        return std::array{counts.pipelineBinds, counts.setBindCalls, counts.setsBound};
    };
    CHECK(steadyCounts(Way::ByHand) == std::array{kMaterials, kDraws + kMaterials + 1, kDraws + kMaterials + 1});
    CHECK(steadyCounts(Way::Programs) == std::array{kDraws, kDraws, 3 * kDraws});
    CHECK(steadyCounts(Way::ProgramsSkipping) == std::array{kMaterials, kDraws, kDraws + 2 * kMaterials});
    CHECK(steadyCounts(Way::Scopes) == std::array{kMaterials, kDraws, kDraws + kMaterials + 1});
}

TEST_CASE("the host may bind its own pipeline and sets between two binds") {
    Strip strip;
    LiveProgram ours = programOf("float A = 1; [[vk::push_constant]] cbuffer P { float B = 2; }", "A + B");
    LiveProgram theirs = programOf("float C = 10; [[vk::push_constant]] cbuffer P { float D = 20; }", "C * D");
    Frame hosts(device());  // What is bound through another frame is as unknown to the first as the host's own calls.
    for (const bool skips : {false, true}) {
        const Row row = strip.draw([&](Recorder& recorder) {
            recorder.frame.skipRepeatedBinds(skips);
            recorder.draw(ours);
            hosts.beginSecondary(recorder.frame.commands());
            requireNoErrors(theirs.bind(hosts));
            recorder.draw();
            if (skips) recorder.frame.forgetBinds();
            recorder.draw(ours);
        });
        CHECK(row == Row{3, 200, 3});
    }
}

TEST_CASE("one program that goes through the same textures in each frame writes their sets once") {
    Strip strip;
    LiveProgram program = programOf("Texture2D<float> Map; float Bias;", "Map.Load(0) + Bias");
    const std::array maps{texelOf(1), texelOf(2), texelOf(3)};
    const CommandSpy spy(device(), /*forwards=*/true);
    for (int i = 0; i < 6; ++i) {
        const auto bias = static_cast<float>(i);
        strip.submit(
            [&](Recorder& recorder) {
                requireNoErrors(program.parameters().set("Test.Bias", bias));
                for (const Texture& map : maps) {
                    requireNoErrors(program.parameters().set("Test.Map", map));
                    recorder.draw(program);
                }
            },
            {bias + 1, bias + 2, bias + 3});
        CHECK(CommandSpy::take().descriptorWrites == (i == 0 ? 6 : 0));
    }
}

TEST_CASE("values stay right while the ring grows under frames in flight") {
    const Device lent = lentDevice();
    Strip strip(lent);
    LiveProgram program =
        programOf("cbuffer Fixed { float Base = 0.5; } cbuffer Large { float4 Pad[1000]; float Value; }",
                  "Base + Value + Pad[999].x", Strip::state(), lent);
    for (int frame = 0; frame < 4; ++frame) {
        Row expected;
        expected.reserve(150);
        for (int i = 0; i < 150; ++i) expected.push_back(static_cast<float>(1000 * frame + i) + 0.5F);
        strip.submit(
            [&](Recorder& recorder) {
                recorder.frame.skipRepeatedBinds();
                for (const float value : expected) {
                    requireNoErrors(program.parameters().set("Test.Value", value - 0.5F));
                    recorder.draw(program);
                }
            },
            expected);
    }
}

TEST_CASE("constant buffers beyond the device's dynamic ones still change from draw to draw") {
    const Device lent = lentDevice();
    functionsOf(lent).properties.limits.maxDescriptorSetUniformBuffersDynamic = 1;
    Strip strip(lent);
    LiveProgram program = programOf("cbuffer A { float X; } cbuffer B { float Y; }", "X + Y", Strip::state(), lent);
    CHECK(!program.pipeline().state()->layout.constantBuffers[1].isDynamic);
    const Row row = strip.draw([&](Recorder& recorder) {
        recorder.frame.skipRepeatedBinds();
        for (const float value : {1.0F, 2.0F, 3.0F}) {
            requireNoErrors(program.parameters().set("Test.X", value));
            requireNoErrors(program.parameters().set("Test.Y", 10 * value));
            recorder.draw(program);
        }
    });
    CHECK(row == Row{11, 22, 33});
}

TEST_CASE("each draw of a random sequence of sets, scopes and binds has the values of that moment") {
    const std::string view = "cbuffer View { float V; }", push = "[[vk::push_constant]] cbuffer Draw { float D; }";
    const std::string material = "cbuffer Material { float M; } rgroup Material { Texture2D<float> T; }";
    const std::string draw = "cbuffer Draw { float D; }";
    const std::array<std::string, 5> layouts{
        view + material + draw, view + draw + material, draw + material + view, view + material + push,
        "cbuffer View { float4 Pad; float V; } [[vk::binding(2, 3)]] " + material + draw};
    const std::array<const char*, 4> keys{"Test.V", "Test.D", "Test.M", "Test.T"};
    std::vector<Texture> maps;
    while (maps.size() < 10) maps.push_back(texelOf(static_cast<float>(maps.size())));
    std::vector<LiveProgram> programs;
    for (const std::string& members : layouts) {
        programs.push_back(programOf(members, "V + 10 * D + 100 * M + 1000 * T.Load(0)"));
        programs.emplace_back(Pipeline(programs.back().pipeline()));
    }
    std::vector<std::array<float, 4>> own(programs.size(), {0, 0, 0, 1});
    const std::array<ParameterScope, 4> scopes{
        {{device(), "View"}, {device(), "Draw"}, {device(), "View"}, {device(), "Draw"}}};
    std::array<float, 4> shared{};

    Strip strip;
    std::mt19937 random(7);
    for (int frame = 0; frame < 20; ++frame) {
        Row expected;
        const Row row = strip.draw([&](Recorder& recorder) {
            recorder.frame.skipRepeatedBinds(frame % 4 != 0);
            std::array<std::optional<size_t>, 2> used;
            for (size_t current = 0; expected.size() < 100;) {
                const size_t which = random() % 4, digit = random() % 10;
                const auto value = static_cast<float>(digit);
                Parameters& parameters = programs[current].parameters();
                switch (random() % 12) {
                    case 0: current = random() % programs.size(); break;
                    case 1: recorder.frame.use(scopes[which]), used[which % 2] = which; break;
                    case 2:
                        recorder.frame.stopUsing(scopes[which]);
                        if (used[which % 2] == which) used[which % 2].reset();
                        break;
                    case 3:
                    case 4:
                        requireNoErrors(scopes[which].parameters().set(keys[which % 2], shared[which] = value));
                        break;
                    case 5:
                    case 6:
                        own[current][which] = value;
                        requireNoErrors(which == 3 ? parameters.set(keys[which], maps[digit])
                                                   : parameters.set(keys[which], value));
                        break;
                    default:
                        const auto valueAt = [&](size_t i) { return used[i] ? shared[*used[i]] : own[current][i]; };
                        expected.push_back(valueAt(0) + 10 * valueAt(1) + 100 * own[current][2] +
                                           1000 * own[current][3]);
                        recorder.draw(programs[current]);
                }
            }
        });
        CHECK(row == expected);
    }
}

}  // namespace spvmix::test
