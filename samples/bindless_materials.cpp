#include "samples/bindless_materials.h"

#include <spvmix/ray_scene.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <array>
#include <fstream>

#include "samples/material_system.h"

namespace sample {
namespace {

using namespace spvmix;

enum class Pattern : uint32_t { Plain, Stripes, Squares, Dots };

/// `MaterialTable.Row`, as it lies in a structured buffer.
struct TableRow {
    Float3 tint;
    Pattern map;
    float roughness;
    float metalness;
    std::array<float, 2> padding{};
};

constexpr std::array<TableRow, 6> kTable{{
    {{0.7F, 0.04F, 0.03F}, Pattern::Stripes, 0.3F, 0},
    {{1.0F, 0.72F, 0.25F}, Pattern::Plain, 0.1F, 1},
    {{0.04F, 0.15F, 0.7F}, Pattern::Dots, 0.5F, 0},
    {{0.9F, 0.9F, 0.92F}, Pattern::Plain, 0.05F, 1},
    {{0.06F, 0.5F, 0.1F}, Pattern::Squares, 0.25F, 0},
    {{0.45F, 0.43F, 0.4F}, Pattern::Squares, 0.9F, 0},
}};

bool isDark(Pattern pattern, uint32_t x, uint32_t y) {
    const int across = static_cast<int>(x % 32) * 2 - 31, down = static_cast<int>(y % 32) * 2 - 31;
    switch (pattern) {
        case Pattern::Stripes: return (x + y) / 16 % 2 == 0;
        case Pattern::Squares: return (x / 32 + y / 32) % 2 == 0;
        case Pattern::Dots: return across * across + down * down < 400;
        default: return false;
    }
}

Picture paint(Pattern pattern) {
    Picture picture{512, 256};
    for (uint32_t y = 0; y < picture.height; ++y) {
        for (uint32_t x = 0; x < picture.width; ++x) {
            const uint8_t grey = isDark(pattern, x, y) ? 70 : 255;
            picture.pixels.insert(picture.pixels.end(), {grey, grey, grey, 255});
        }
    }
    return picture;
}

/// The layers, reflectors and lights are those of any other sample material. Only their sources read the table.
LiveProgram withTable(const Device& device, Composition root, const PipelineState& state) {
    root.append("layers", Composition("AlbedoLayer").compose("source", "TableMap"));
    root.append("layers", Composition("RoughnessLayer").compose("source", "TableValue<Roughness>"));
    root.append("layers", Composition("MetalnessLayer").compose("source", "TableValue<Metalness>"));
    root.append("reflectors", "Lambert").append("reflectors", "Ggx").append("lights", "DirectionalLights<1>");
    const ShaderLibrary library({.searchPaths = {SPVMIX_SAMPLE_BINDLESS, SPVMIX_SAMPLE_SHADERS}});
    LiveProgram program(check(Pipeline::create(device, check(ShaderMixer(library).link(root)), state)));

    Parameters& parameters = program.parameters();
    check(parameters.set("MaterialTable.Rows", check(Buffer::create(device, std::as_bytes(std::span(kTable))))));
    for (const Pattern pattern : {Pattern::Plain, Pattern::Stripes, Pattern::Squares, Pattern::Dots}) {
        const Texture map = check(toTexture(device, paint(pattern), Mips::Linear));
        check(parameters.set("MaterialTable.Maps", map, static_cast<uint32_t>(pattern)));
    }
    return program;
}

}  // namespace

Picture drawBindless(const Device& device, uint32_t size) {
    const Preview preview = check(Preview::create(device));
    LiveProgram program =
        withTable(device, Composition("Patchwork<12, 6>").mix("StudioSky").mix("ToneMap"), preview.pipelineState());
    return check(preview.render(program, {.width = size, .height = size}));
}

Picture traceBindless(const Device& device, uint32_t width, uint32_t height) {
    const PipelineState state{.hitGroups = {{"HitFloor"}, {"HitBall", "", "MeetBall"}}};
    LiveProgram program = withTable(device, Composition("RayShapes").mix("StudioSky"), state);

    // An object's id is its row of the table.
    std::vector<RayInstance> objects{{{{-60, -1, 30}, {60, -1, 30}, {0, -1, -60}}, {}, 5}};
    for (uint32_t row = 0; row < 5; ++row) {
        const Float3 centre{1.7F * (static_cast<float>(row) - 2), 0, row % 2 == 0 ? 1.0F : -1.0F};
        objects.push_back({.corners = {{-1, -1, -1}, {1, 1, 1}}, .position = centre, .id = row, .hitGroup = 1});
    }
    const RayScene scene = check(RayScene::create(device, objects));
    const Texture picture =
        check(Texture::create(device, {.size = {width, height, 1}, .usage = VK_IMAGE_USAGE_STORAGE_BIT}));

    Parameters& parameters = program.parameters();
    check(parameters.set("RayCamera.Scene", scene.buffer()));
    check(parameters.set("RayCamera.Picture", picture));
    check(parameters.set("Viewer.Eye", Float4{0, 5, 13, 1}));
    check(parameters.set("DirectionalLights.Lights.lights[0][0].Direction", Float3{0.48F, -0.8F, -0.36F}));
    check(parameters.set("DirectionalLights.Lights.lights[0][0].Colour", Float3{1.3F, 1.2F, 1.05F}));
    check(traceRays(device, program, state, {width, height, 1}));
    return check(toPicture(device, picture));
}

int save(const Picture& picture, const char* path) {
    if (std::ofstream(path, std::ios::binary) << toPng(picture) << std::flush) return EXIT_SUCCESS;
    std::fprintf(stderr, "cannot write %s\n", path);
    return EXIT_FAILURE;
}

}  // namespace sample
