// spvmix_runtime_benchmark [draws | start-up]
// Times the recording of a scene against hand-written Vulkan, and the making of many pipelines.
#include <spvmix/pipeline_builder.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <optional>

#include "tests/drawing/scene/scene.h"
#include "tests/drawing/scene/spy.h"

namespace {

using namespace spvmix;
using namespace spvmix::runtime;
using namespace spvmix::test;
using Clock = std::chrono::steady_clock;

constexpr size_t kMaterials = 200;
constexpr size_t kDraws = 10000;
constexpr std::array<std::pair<Way, const char*>, 4> kWays{{{Way::ByHand, "by hand"},
                                                            {Way::Programs, "programs"},
                                                            {Way::ProgramsSkipping, "programs, skipping"},
                                                            {Way::Scopes, "scopes, skipping"}}};

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

double medianOf(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

/// Measures processor time. The ways take turns, so that a slow spell of the machine meets them all.
void timeDraws(const Device& device, Scene& scene, bool stubsDriver) {
    constexpr size_t kRounds = 101;
    std::optional<CommandSpy> spy;
    if (stubsDriver) spy.emplace(device, /*forwards=*/false);
    std::array<std::vector<double>, kWays.size()> times, ratios;
    std::array<CallCounts, kWays.size()> counts;
    Submission submission(device);
    Frame frame(device);
    const auto timeFrame = [&](Way way, size_t time) {
        Frame& pass = submission.begin();
        scene.target().begin(pass, {});
        const std::clock_t start = std::clock();
        frame.begin(pass.commands());
        scene.record(way, frame, static_cast<float>(time));
        const std::clock_t end = std::clock();
        scene.target().end(pass);
        return static_cast<double>(end - start) * 1e9 / CLOCKS_PER_SEC / kDraws;
    };
    for (size_t round = 0; round < kRounds; ++round) {
        for (size_t way = 0; way < kWays.size(); ++way) {
            // The first frame leaves the driver's heap and the caches as a steady frame of this way finds them.
            timeFrame(kWays[way].first, round);
            CommandSpy::take();
            times[way].push_back(timeFrame(kWays[way].first, round + 1));
            ratios[way].push_back(times[way].back() / times[0].back());
            counts[way] = CommandSpy::take();
        }
    }
    fmt::print("\nA draw, {}:\n", stubsDriver ? "with the driver's calls stubbed" : "on " + device.name());
    for (size_t way = 0; way < kWays.size(); ++way) {
        fmt::print("  {:20}{:6.0f} ns {:5.2f}x", kWays[way].second, medianOf(times[way]), medianOf(ratios[way]));
        if (stubsDriver) {
            fmt::print("  {:6} pipeline binds {:6} set binds {:3} descriptor writes", counts[way].pipelineBinds,
                       counts[way].setBindCalls, counts[way].descriptorWrites);
        }
        fmt::print("\n");
    }
}

bool benchmarkDraws(const Device& device) {
    Scene scene(device, kMaterials, kDraws);
    const std::vector<std::byte> expected = scene.picture(Way::ByHand, 0);
    const bool areEqual =
        std::ranges::all_of(kWays, [&](const auto& way) { return scene.picture(way.first, 0) == expected; });
    fmt::print("{} materials, {} draws. The pictures {}.\n", kMaterials, kDraws, areEqual ? "are equal" : "DIFFER");
    timeDraws(device, scene, /*stubsDriver=*/false);
    timeDraws(device, scene, /*stubsDriver=*/true);
    return areEqual;
}

/// The sample PBR material, with a constant in the pixel stage that no earlier program has had.
std::vector<Program> linkNewMaterials(ShaderLibrary& library, size_t& count) {
    const Composition pbr = require(library.load(SPVMIX_SOURCE_DIR "/samples/materials/pbr.json"));
    const ShaderMixer mixer(library);
    std::vector<Program> programs;
    while (programs.size() < kMaterials) {
        const Composition material = Composition(pbr).mix(fmt::format("Numbered<{}>", ++count));
        programs.push_back(require(mixer.link(material, {.setPerGroup = true})));
    }
    return programs;
}

void benchmarkStartUp(const Device& device) {
    constexpr size_t kRounds = 3;
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    library.setSource(
        "Numbered.sdsl",
        "shader Numbered<int N> : Stages { stage override void PSMain() { base.PSMain(); streams.Target.a += N; } };");
    const PipelineState state{.zeroMissingAttributes = true, .colourTargets = {{}}};
    size_t count = 0;
    std::array<std::vector<double>, 3> times, processorTimes;
    std::vector<double> adds;
    for (size_t run = 0; run < kRounds * times.size(); ++run) {
        const size_t way = run % times.size();
        const std::vector<Program> programs = linkNewMaterials(library, count);
        std::vector<Pipeline> pipelines;
        pipelines.reserve(programs.size());
        const Clock::time_point start = Clock::now();
        const std::clock_t processorStart = std::clock();
        PipelineBuilder builder(device, {.usesLibraries = way == 2});
        for (const Program& program : programs) {
            const Clock::time_point before = Clock::now();
            pipelines.push_back(
                require(way == 0 ? Pipeline::create(device, program, state) : builder.add(program, state)));
            if (way != 0) adds.push_back(secondsSince(before));
        }
        builder.wait();
        times[way].push_back(secondsSince(start));
        processorTimes[way].push_back(static_cast<double>(std::clock() - processorStart) / CLOCKS_PER_SEC);
        for (const Pipeline& pipeline : pipelines) require(pipeline.wait());
    }
    fmt::print("\n{} new PBR materials are ready after:\n", kMaterials);
    constexpr std::array kNames{"one after another", "builder", "builder, libraries"};
    for (size_t way = 0; way < times.size(); ++way)
        fmt::print("  {:20}{:6.2f} s {:5.2f}x sooner, with {:.2f} s of processor time\n", kNames[way],
                   medianOf(times[way]), medianOf(times[0]) / medianOf(times[way]), medianOf(processorTimes[way]));
    fmt::print("  The builder's 'add' takes {:.0f} us.\n", medianOf(adds) * 1e6);
}

}  // namespace

int main(int count, char** arguments) try {
    const std::string_view only = count > 1 ? arguments[1] : "";
    if (count > 2 || (!only.empty() && only != "draws" && only != "start-up")) {
        std::fputs("usage: spvmix_runtime_benchmark [draws | start-up]\n", stderr);
        return 2;
    }
    const Device device = require(Device::create());
    const bool areEqual = only == "start-up" || benchmarkDraws(device);
    if (only != "draws") benchmarkStartUp(device);
    return areEqual ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
