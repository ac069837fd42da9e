// Links each material of the gallery, prints how long that took, and draws them all to one PNG file.
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "samples/material_system.h"

namespace {

using namespace spvmix;
using sample::check;

constexpr uint32_t kColumns = 5;
constexpr uint32_t kTile = 200;
constexpr uint32_t kOversampling = 3;

double microsecondsToLink(const ShaderMixer& mixer, const Composition& composition) {
    const auto start = std::chrono::steady_clock::now();
    check(mixer.link(composition));
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

double medianMicrosecondsToLink(const ShaderMixer& mixer, const Composition& composition) {
    std::array<double, 51> times{};
    for (double& time : times) time = microsecondsToLink(mixer, composition);
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/// Averages `tile` down into its place in the grid.
void paste(const Picture& tile, uint32_t index, Picture& grid) {
    constexpr uint32_t kSamples = kOversampling * kOversampling;
    for (uint32_t y = 0; y < kTile; ++y) {
        for (uint32_t x = 0; x < kTile; ++x) {
            const size_t to = (index / kColumns * kTile + y) * grid.width + index % kColumns * kTile + x;
            for (uint32_t channel = 0; channel < 4; ++channel) {
                uint32_t sum = kSamples / 2;
                for (uint32_t i = 0; i < kSamples; ++i) {
                    const size_t row = y * kOversampling + i / kOversampling;
                    sum += tile.pixels[(row * tile.width + x * kOversampling + i % kOversampling) * 4 + channel];
                }
                grid.pixels[to * 4 + channel] = static_cast<uint8_t>(sum / kSamples);
            }
        }
    }
}

}  // namespace

int main(int argumentCount, char** arguments) {
    const std::string output = argumentCount > 1 ? arguments[1] : "demo.png";
    ShaderLibrary library({.searchPaths = {SPVMIX_SAMPLE_SHADERS}});
    const ShaderMixer mixer(library);
    const Device device = check(Device::create());
    const Preview preview = check(Preview::create(device));

    const std::vector<sample::Material> materials = sample::gallery();
    Picture grid{kColumns * kTile, static_cast<uint32_t>((materials.size() + kColumns - 1) / kColumns * kTile)};
    grid.pixels.resize(size_t{4} * grid.width * grid.height);
    std::printf("%-16s %8s %13s %11s %9s\n", "material", "compiled", "first link", "next links", "module");
    for (uint32_t i = 0; i < materials.size(); ++i) {
        const Composition composition = compose(materials[i]);
        const size_t compiledBefore = library.statistics().compiles;
        const double first = microsecondsToLink(mixer, composition);
        const Program linked = check(mixer.link(composition));
        std::printf("%-16s %8zu %10.2f ms %8.1f us %6.1f KB\n", materials[i].name.c_str(),
                    library.statistics().compiles - compiledBefore, first / 1000,
                    medianMicrosecondsToLink(mixer, composition),
                    static_cast<double>(linked.words().size_bytes()) / 1000);

        LiveProgram program(check(Pipeline::create(device, linked, preview.pipelineState())));
        apply(materials[i], device, program.parameters());
        constexpr uint32_t kSide = kTile * kOversampling;
        paste(check(preview.render(program, {.width = kSide, .height = kSide, .yaw = 5})), i, grid);
    }

    if (!(std::ofstream(output, std::ios::binary) << toPng(grid) << std::flush)) {
        std::fprintf(stderr, "cannot write %s\n", output.c_str());
        return EXIT_FAILURE;
    }
    std::printf("drew %s on %s\n", output.c_str(), device.name().c_str());
}
