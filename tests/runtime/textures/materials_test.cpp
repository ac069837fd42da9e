// Texture programs as the maps of materials.
#include <cmath>

#include "samples/material_system.h"
#include "tests/runtime/textures/fixture.h"

namespace spvmix::test {
namespace {

constexpr const char* kMap = "SampleTexture<Map, TEXCOORD0>";

float decodedSrgb(int byte) {
    const float value = static_cast<float>(byte) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

struct Materials : Textures {
    LiveProgram materialOf(const Composition& composition) const {
        const Program linked = valueOf(ShaderMixer(library).link(composition));
        checkValid(linked);
        return LiveProgram(valueOf(Pipeline::create(device(), linked, preview.pipelineState())));
    }

    Picture render(LiveProgram& material, PreviewShape shape = PreviewShape::Sphere) const {
        return valueOf(preview.render(material, {.shape = shape, .width = 48, .height = 48, .time = 2}));
    }

    /// The program's two textures against constant ones that hold its colour decoded, and as it is.
    void checkMap(const sample::Material& description, const Bytes& colour, bool isSrgb) {
        const TextureProgram program = add(sksl("", fmt::format("{}, {}, {}", colour[0], colour[1], colour[2])));
        tick();
        LiveProgram material = materialOf(compose(description));
        const auto renderWith = [&](const Texture& map) {
            CHECK(material.parameters().set("Map", map).empty());
            return render(material);
        };
        Float4 meant = all(1);
        for (size_t i = 0; i < 3; ++i) meant[i] = isSrgb ? decodedSrgb(colour[i]) : static_cast<float>(colour[i]) / 255;
        const Picture expected = renderWith(solid(meant));
        CHECK(largestDifference(renderWith(isSrgb ? program.srgbTexture() : program.texture()), expected) <= 2);
        CHECK(largestDifference(renderWith(isSrgb ? program.texture() : program.srgbTexture()), expected) > 20);
    }

    ShaderLibrary library{{.searchPaths = {SPVMIX_SAMPLE_SHADERS}}};
    Preview preview = valueOf(Preview::create(device()));
};

/// Shows the last texel of "Test.Map" as bytes, with the map's width in place of alpha.
LiveProgram lastTexelOf(const Host& host) {
    return LiveProgram(
        host.pipeline(pixelShader("Texture2D Map; float4 Last() { uint w, h; Map.GetDimensions(w, h);"
                                  "return float4(round(Map[uint2(w, h) - 1].rgb * 255), w); }",
                                  "Last()")));
}

}  // namespace

TEST_CASE_FIXTURE(Materials, "base colour and emissive maps are sRGB") {
    checkMap({.albedo = kMap}, {180, 90, 40}, true);
    checkMap({.albedo = "Level<0>", .emission = kMap}, {40, 128, 200}, true);
}

TEST_CASE_FIXTURE(Materials, "metallic-roughness and normal maps are linear") {
    const sample::Material packed{
        .albedo = "Colour<0.9, 0.5, 0.2>", .roughness = {kMap, "Channel<g>"}, .metalness = {kMap, "Channel<b>"}};
    checkMap(packed, {0, 110, 170}, false);
    checkMap({.albedo = "Level<0.7>", .normalMap = kMap}, {150, 120, 250}, false);
}

TEST_CASE_FIXTURE(Materials, "baked and inlined pixels agree") {
    library.setSource("Waves.sksl", R"(
        uniform float2 uSize;
        uniform float uTime;
        uniform float3 uTint;
        half4 main(float2 frag) {
            float2 uv = frag / uSize;
            return half4(uTint * float3(uv, 0.5 + 0.5 * sin(frag.x / 40.0 + uTime)), 1) * 0.8;
        })");
    const Float3 tint{1, 0.8F, 0.9F};
    TextureScheduler baker(device(), library);
    TextureProgram program = valueOf(baker.add({.file = "Waves.sksl"}));
    CHECK(program.set("uTint", tint).empty());
    CHECK(baker.tick(2).empty());
    // Clamped, where the sample's own sampler would wrap round at the edges.
    library.setSource("Baked.sdsl", R"(shader Baked : Source {
        Texture2D Map; SamplerState Smooth; stream float2 Uv : TEXCOORD0;
        override float4 Value() { return Map.Sample(Smooth, streams.Uv); } };)");
    LiveProgram baked = materialOf(Composition("Unlit").compose("colour", "Baked"));
    for (const bool isSrgb : {false, true}) {
        const Composition source{isSrgb ? "InlinedColour" : "Inlined", "Waves"};
        LiveProgram inlined = materialOf(Composition("Unlit").compose("colour", source));
        CHECK(inlined.parameters().set("uTint.colour", tint).empty());
        CHECK(baked.parameters().set("Baked.Map.colour", isSrgb ? program.srgbTexture() : program.texture()).empty());
        const Picture expected = render(inlined, PreviewShape::Quad);
        CHECK(pixelOf(expected, 36, 24)[0] > pixelOf(expected, 12, 24)[0] + 50);
        CHECK(largestDifference(render(baked, PreviewShape::Quad), expected) <= 3);
    }
}

TEST_CASE_FIXTURE(Materials, "a sample source can be baked, with mips") {
    TextureScheduler baker(device(), library);
    const TextureProgram checker = valueOf(
        baker.add({.composition = {"Checker<2, 2>", "Bake"}}, {.width = 16, .height = 16, .mips = Mips::Linear}));
    requireNoErrors(checker.diagnostics());
    CHECK(baker.tick(0).empty());
    CHECK(pixelOf(checker, 4, 4) == Bytes{255, 255, 255, 255});
    CHECK(pixelOf(checker, 12, 4) == Bytes{0, 0, 0, 0});

    Host host;
    LiveProgram smallest(host.pipeline(pixelShader("Texture2D Map;", "Map.Load(int3(0, 0, 4))")));
    CHECK(smallest.parameters().set("Test.Map", checker.texture()).empty());
    CHECK(host.draw(smallest)[0] == doctest::Approx(0.5).epsilon(0.01));
}

TEST_CASE_FIXTURE(Textures, "sRGB mips keep a picture's brightness, and its bytes stay as they were written") {
    TextureProgram stripes = add("half4 main(float2 frag) { return half4(mod(floor(frag.x), 2), 0.2, 0, 1); }",
                                 {.width = 4, .height = 4, .mips = Mips::Srgb});
    Host host;
    LiveProgram smallest(host.pipeline(pixelShader("Texture2D Map;", "Map.Load(int3(0, 0, 2))")));
    CHECK(smallest.parameters().set("Test.Map", stripes.srgbTexture()).empty());
    for (const uint32_t width : {4U, 8U}) {
        CHECK(stripes.setSize(width, width).empty());
        tick();
        CHECK(pixelOf(stripes, 1, 0) == Bytes{255, 51, 0, 255});
        const Float4 seen = host.draw(smallest);
        CHECK(std::abs(seen[0] - 0.5F) < 0.01F);
        CHECK(std::abs(seen[1] - decodedSrgb(51)) < 0.002F);
    }
}

TEST_CASE_FIXTURE(Textures, "a material follows a resize and a swap, and keeps the last picture") {
    Host host;
    LiveProgram material = lastTexelOf(host);
    std::optional<TextureProgram> program = add(sksl("uniform float2 uSize;", "frag * 2.0, uSize.y"), {4, 2});
    CHECK(material.parameters().set("Test.Map", program->texture()).empty());
    CHECK(host.draw(material) == Float4{0, 0, 0, 4});
    tick();
    CHECK(host.draw(material) == Float4{7, 3, 2, 4});

    CHECK(program->setSize(9, 5).empty());
    CHECK(host.draw(material) == Float4{7, 3, 2, 4});
    tick();
    CHECK(host.draw(material) == Float4{17, 9, 5, 9});

    CHECK(material.swap(lastTexelOf(host).pipeline()).empty());
    CHECK(program->setSize(3, 3).empty());
    tick();
    CHECK(program->setSize(20, 20).empty());
    program.reset();
    tick();
    scheduler = TextureScheduler(device());
    CHECK(host.draw(material) == Float4{5, 5, 3, 3});

    CHECK(material.parameters().set("Test.Map", solid(all(1))).empty());
    CHECK(host.draw(material) == Float4{255, 255, 255, 1});
}

TEST_CASE_FIXTURE(Textures, "each frame in flight sees the picture of its own tick") {
    Host host;
    LiveProgram material = lastTexelOf(host);
    TextureProgram reader = add(brightener(), {1, 1, 0, Mips::Linear});
    CHECK(material.parameters().set("Test.Map", reader.texture()).empty());
    std::optional<TextureProgram> clock;
    for (uint32_t frame = 0; frame < 20; ++frame) {
        const uint32_t side = 1 + frame / 4;
        const auto begin = [&](Frame& recording) {
            // All of these come after the frame has begun.
            if (frame % 7 == 0)
                CHECK(reader.setTexture("image", clock.emplace(add(clockProgram(), {2, 2, 0}))).empty());
            CHECK(reader.setSize(side, side).empty());
            CHECK(scheduler.tick(recording, frame).empty());
        };
        host.submit(material, {static_cast<float>(frame * 10 + 1), 0, 0, static_cast<float>(side)}, begin);
    }
    CHECK(reader.lastCost().count() > 0);
}

}  // namespace spvmix::test
