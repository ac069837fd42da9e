// Four cubes, one of which gets a new random material in every frame. A family draws each at once. Afterwards every
// material is drawn with its own pipeline, to show that its first frame was already right.
// The arguments are a PNG file for those first frames, and how many materials to make.
#include <spvmix/live_materials.h>
#include <spvmix/shader_library.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>
#include <random>
#include <thread>

#include "samples/material_system.h"

namespace {

using namespace spvmix;
using sample::check;

constexpr uint32_t kTile = 64;
constexpr uint32_t kColumns = 10;
const PreviewScene kScene{.shape = PreviewShape::Cube, .width = kTile, .height = kTile};

/// `pick` gives a number below its argument.
template <class Pick>
Composition makeMaterial(Pick pick) {
    const auto any = [&](std::initializer_list<Composition> sources) { return sources.begin()[pick(sources.size())]; };
    return sample::compose({
        .albedo = any({"Parameter<Plastic.Colour>",
                       "Colour<1, 0.6, 0.16>",
                       "Checker<16, 8>",
                       {"SampleTexture<Brick.Map, TEXCOORD0>", "DecodeGamma"}}),
        .roughness = any({"Level<0.2>", {"Checker<16, 8>", "Remap<0.1, 0.6>"}, {}}),
        .metalness = any({"Level<1>", {}}),
        .normalMap = any({"SampleTexture<Brick.NormalMap, TEXCOORD0>", {}}),
        .sheen = any({"Colour<0.8, 0.2, 0.5>", {}}),
        .isVarnished = pick(2) == 0,
    });
}

int largestDifference(const Picture& a, const Picture& b) {
    int largest = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) largest = std::max(largest, std::abs(a.pixels[i] - b.pixels[i]));
    return largest;
}

Picture sheetOf(const std::vector<Picture>& tiles) {
    Picture sheet{kColumns * kTile, static_cast<uint32_t>((tiles.size() + kColumns - 1) / kColumns * kTile)};
    sheet.pixels.resize(size_t{4} * sheet.width * sheet.height);
    for (size_t i = 0; i < tiles.size(); ++i) {
        for (size_t y = 0; y < kTile; ++y)
            std::copy_n(&tiles[i].pixels[y * kTile * 4], kTile * 4,
                        &sheet.pixels[((i / kColumns * kTile + y) * sheet.width + i % kColumns * kTile) * 4]);
    }
    return sheet;
}

}  // namespace

int main(int argumentCount, char** arguments) {
    const std::string output = argumentCount > 1 ? arguments[1] : "families.png";
    const size_t count = std::max<size_t>(argumentCount > 2 ? std::strtoul(arguments[2], nullptr, 10) : 100, 1);
    ShaderLibrary library({.searchPaths = {SPVMIX_SAMPLE_SHADERS}});
    const Device device = check(Device::create());
    const Preview preview = check(Preview::create(device));

    std::atomic<size_t> compiledHere = 0;
    PipelineState state = preview.pipelineState();
    state.hooks = std::make_shared<CreateInfoHooks>(
        CreateInfoHooks{[&, here = std::this_thread::get_id()](VkGraphicsPipelineCreateInfo&) {
            compiledHere += std::this_thread::get_id() == here ? 1 : 0;
        }});
    LiveMaterials materials(device, library, state);

    // While loading: four examples hold every part between them.
    std::vector<Composition> examples;
    examples.reserve(4);
    for (size_t i = 0; i < 4; ++i) examples.push_back(makeMaterial([&](size_t bound) { return i % bound; }));
    const auto family = check(materials.addFamily(check(makeFamily(library, examples)).composition()));
    const std::vector<sample::Material> gallery = sample::gallery();
    const auto setValues = [&](LiveProgram& program) {
        for (const sample::Material& material : gallery) apply(material, device, program.parameters());
    };
    setValues(*family);
    std::vector<std::shared_ptr<LiveProgram>> cubes;
    for (const Composition& example : examples) setValues(*cubes.emplace_back(check(materials.add(example))));
    // Lavapipe makes machine code only when it draws.
    for (const std::shared_ptr<LiveProgram>& cube : cubes) check(preview.render(*cube, kScene));
    compiledHere = 0;

    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): each run draws the same.
    std::vector<Composition> asked;
    std::vector<Picture> firstFrames;
    std::vector<double> milliseconds;
    while (asked.size() < count) {
        const auto start = std::chrono::steady_clock::now();
        const std::shared_ptr<LiveProgram>& changed = cubes[random() % cubes.size()];
        check(materials.update());
        check(materials.change(changed,
                               asked.emplace_back(makeMaterial([&](size_t bound) { return random() % bound; }))));
        for (const std::shared_ptr<LiveProgram>& cube : cubes) {
            Picture picture = check(preview.render(*cube, kScene));
            if (cube == changed) firstFrames.push_back(std::move(picture));
        }
        milliseconds.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    const size_t compiledWhileDrawing = compiledHere;
    std::sort(milliseconds.begin(), milliseconds.end());
    std::printf("%zu materials in as many frames: median %.1f ms, longest %.1f ms; %zu pipelines made on this thread\n",
                count, milliseconds[count / 2], milliseconds.back(), compiledWhileDrawing);

    int difference = 0;
    for (size_t i = 0; i < count; ++i) {
        LiveProgram own(check(Pipeline::create(device, check(ShaderMixer(library).link(asked[i])), state)));
        setValues(own);
        difference = std::max(difference, largestDifference(firstFrames[i], check(preview.render(own, kScene))));
    }
    std::printf("the first frames differ from those of the materials' own pipelines by at most %d of 255\n",
                difference);
    if (!(std::ofstream(output, std::ios::binary) << toPng(sheetOf(firstFrames)) << std::flush)) {
        std::fprintf(stderr, "cannot write %s\n", output.c_str());
        return EXIT_FAILURE;
    }
    return compiledWhileDrawing == 0 && difference <= 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
