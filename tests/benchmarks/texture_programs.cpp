// A 512x512 texture program on the device, against the same arithmetic in a scalar loop. The two take turns, so that
// whatever else the machine does slows both, and their pictures must agree.
#include <benchmark/benchmark.h>
#include <spvmix/preview.h>
#include <spvmix/texture_program.h>

#include <algorithm>
#include <cmath>
#include <ctime>

namespace spvmix::bench {
namespace {

constexpr uint32_t kTextureSide = 512;

struct Plasma {
    static constexpr const char* kText = R"(
        uniform float2 uSize;
        uniform float uTime;
        half4 main(float2 frag) {
            float2 p = frag / uSize - 0.5;
            float v = sin(p.x * 10.0 + uTime) + cos(p.y * 8.0 - uTime) + sin(length(p) * 18.0 - uTime);
            return half4(0.5 + 0.5 * cos(v * 2.0 + half3(0, 2, 4)), 1);
        })";

    static Float3 colourAt(float u, float v, float time) {
        const float x = u - 0.5F, y = v - 0.5F;
        const float sum =
            std::sin(x * 10 + time) + std::cos(y * 8 - time) + std::sin(std::sqrt(x * x + y * y) * 18 - time);
        return {0.5F + 0.5F * std::cos(sum * 2), 0.5F + 0.5F * std::cos(sum * 2 + 2),
                0.5F + 0.5F * std::cos(sum * 2 + 4)};
    }
};

struct Lamps {
    static constexpr const char* kText = R"(
        uniform float2 uSize;
        uniform float uTime;
        half4 main(float2 frag) {
            float2 uv = frag / uSize;
            float3 sum = float3(0);
            for (int i = 0; i < 32; i++) {
                float along = float(i) / 32.0;
                float2 at = float2(along, 0.5 + (along - 0.5) * uTime * 0.1);
                sum += float3(along, 0.5, 1.0 - along) * (1.0 - smoothstep(0.0, 0.4, distance(uv, at)));
            }
            return half4(sum / 12.0, 1);
        })";

    static Float3 colourAt(float u, float v, float time) {
        float red = 0, green = 0, blue = 0;
        for (int i = 0; i < 32; ++i) {
            const float along = static_cast<float>(i) / 32;
            const float x = u - along, y = v - (0.5F + (along - 0.5F) * time * 0.1F);
            const float t = std::min(std::sqrt(x * x + y * y) * 2.5F, 1.0F);
            const float light = 1 - t * t * (3 - 2 * t);
            red += along * light;
            green += 0.5F * light;
            blue += (1 - along) * light;
        }
        return {red / 12, green / 12, blue / 12};
    }
};

template <class Pattern>
void paintOnHost(std::vector<uint8_t>& pixels, float time) {
    uint8_t* next = pixels.data();
    for (uint32_t y = 0; y < kTextureSide; ++y) {
        for (uint32_t x = 0; x < kTextureSide; ++x) {
            const float u = (static_cast<float>(x) + 0.5F) / kTextureSide,
                        v = (static_cast<float>(y) + 0.5F) / kTextureSide;
            for (const float channel : Pattern::colourAt(u, v, time)) {
                // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround would be a call.
                *next++ = static_cast<uint8_t>(std::clamp(channel, 0.0F, 1.0F) * 255 + 0.5F);
            }
            *next++ = 255;
        }
    }
}

/// In milliseconds. `processor` is of all threads, the driver's included.
struct Spent {
    template <class Action>
    double add(Action action) {
        const std::clock_t processorStart = std::clock();
        const auto start = std::chrono::steady_clock::now();
        action();
        const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
        processor += 1000.0 * static_cast<double>(std::clock() - processorStart) / CLOCKS_PER_SEC;
        real += 1000 * seconds.count();
        return seconds.count();
    }

    double real = 0;
    double processor = 0;
};

template <class Pattern>
void timeTextureProgram(benchmark::State& state) {
    const Result<Device> device = Device::create();
    if (!device) return state.SkipWithError("no Vulkan device");
    TextureScheduler scheduler(*device);
    const Result<TextureProgram> program = scheduler.add({.text = Pattern::kText}, {kTextureSide, kTextureSide, 0});
    if (!program || !program->diagnostics().empty()) return state.SkipWithError("the program does not compile");
    scheduler.tick(0);  // Some drivers compile at the first draw.

    std::vector<uint8_t> pixels(size_t{4} * kTextureSide * kTextureSide);
    Spent onDevice, onHost;
    double reported = 0;
    for (int frame = 1; state.KeepRunning(); ++frame) {
        const float time = static_cast<float>(frame % 64) / 8;
        state.SetIterationTime(onDevice.add([&] { scheduler.tick(time); }));
        reported += program->lastCost().count();
        onHost.add([&] { paintOnHost<Pattern>(pixels, time); });
    }
    const Result<Picture> picture = toPicture(*device, program->texture());
    if (!picture || !std::ranges::equal(picture->pixels, pixels, [](int a, int b) { return std::abs(a - b) <= 1; })) {
        return state.SkipWithError("the two pictures differ");
    }
    state.SetLabel(device->name());
    state.counters["scalar_ms"] = {onHost.real, benchmark::Counter::kAvgIterations};
    state.counters["last_cost_ms"] = {reported, benchmark::Counter::kAvgIterations};
    state.counters["speedup"] = onHost.real / onDevice.real;
    state.counters["speedup_per_core"] = onHost.processor / onDevice.processor;
}

BENCHMARK(timeTextureProgram<Plasma>)
    ->Name("texture/trigonometry")
    ->Unit(benchmark::kMillisecond)
    ->UseManualTime()
    ->Iterations(50);
BENCHMARK(timeTextureProgram<Lamps>)
    ->Name("texture/loop")
    ->Unit(benchmark::kMillisecond)
    ->UseManualTime()
    ->Iterations(50);

}  // namespace
}  // namespace spvmix::bench
