// The sample templates and surfaces, and the guide that shows them.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/generate_shader.h>
#include <spvmix/preview.h>
#include <spvmix/shader_test.h>

#include <algorithm>

#include "tests/support/pages.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

const LibraryOptions kSamples{
    .searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders", SPVMIX_SOURCE_DIR "/samples/surfaces"}};

Program linkPass(ShaderLibrary& library, const std::string& input, const std::string& pass = {}) {
    Program program = valueOf(ShaderMixer(library).link(valueOf(library.load(input, {.pass = pass}))));
    checkValid(program);
    return program;
}

/// The semantics of its vertex inputs and the keys of its textures.
std::string needsOf(const Program& program) {
    std::string needs;
    for (const Varying& input : program.reflection().vertexInputs) needs += fmt::format("[{}]", input.semantic);
    for (const Resource& resource : program.reflection().resources) {
        if (resource.kind == ResourceKind::Texture) needs += fmt::format("[{}]", resource.key);
    }
    return needs;
}

Picture pictureOf(const Program& program) {
    const Preview preview = valueOf(Preview::create(device()));
    LiveProgram live(valueOf(Pipeline::create(device(), program, preview.pipelineState())));
    return valueOf(preview.render(live, {.width = 48, .height = 48}));
}

}  // namespace

TEST_CASE("the depth pass of a textured surface has the texture and the UV only with alpha clipping") {
    ShaderLibrary library(kSamples);
    library.setSource("Torn.sdsl", "surface Torn { use Lit(AlphaClipping = true) { link Surface = Print; } };");
    CHECK(needsOf(linkPass(library, "Poster", "Forward")) == "[POSITION0][NORMAL0][TEXCOORD0][Print.Map]");
    for (const std::string pass : {"DepthOnly", "ShadowCaster"}) {
        CAPTURE(pass);
        CHECK(needsOf(linkPass(library, "Poster", pass)) == "[POSITION0]");
        CHECK(needsOf(linkPass(library, "Torn", pass)) == "[POSITION0][TEXCOORD0][Print.Map]");
    }

    const auto draws = [&](const char* surface, const char* alpha, const char* depth) {
        constexpr const char* kIdentity = "(1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1)";
        checkCase(linkPass(library, surface, "DepthOnly"),
                  fmt::format("defaults=true, uniform.World={0}, uniform.ViewProjection={0}, {1}ExpectedDepth={2}",
                              kIdentity, alpha, depth));
    };
    draws("Poster", "", "0.5");
    draws("Torn", "texture.Map=#FFFFFFC0, ", "0.5");
    draws("Torn", "texture.Map=#FFFFFF40, ", "1");
}

TEST_CASE("both templates give valid passes under every setting") {
    ShaderLibrary library(kSamples);
    for (const char* name : {"Lit", "Unlit"}) {
        for (int bits = 0; bits < 16; ++bits) {
            const bool isTransparent = (bits & 4) != 0, castsShadows = (bits & 8) != 0;
            const std::string source = fmt::format(
                "surface Any {{ use {}(AlphaClipping = {}, TwoSided = {}, Transparent = {}, CastsShadows = {}); }};",
                name, (bits & 1) != 0, (bits & 2) != 0, isTransparent, castsShadows);
            CAPTURE(source);
            library.setSource("Any.sdsl", source);
            const ShaderDescription shader = valueOf(generateShader(library, "Any"));
            CHECK(shader.passes.size() == (isTransparent ? 1 : castsShadows ? 3 : 2));
            for (const ShaderDescription::Pass& pass : shader.passes) checkValid(*pass.program);
        }
    }
}

TEST_CASE("the benchmark's surface and its twin of mixins draw the same picture") {
    ShaderLibrary library(kSamples);
    const Picture blocks = pictureOf(linkPass(library, "Rust"));
    const Picture mixins = pictureOf(linkPass(library, SPVMIX_SOURCE_DIR "/tests/benchmarks/RustAsMixins.sdsl"));
    const auto isClose = [](int first, int second) { return std::abs(first - second) <= 1; };
    CHECK(std::equal(blocks.pixels.begin(), blocks.pixels.end(), mixins.pixels.begin(), isClose));
    CHECK(blocks.pixels != pictureOf(linkPass(library, "Basket")).pixels);
    checkNoMessages();
}

TEST_CASE("each example of the artists' guide is a sample as it stands, and gives valid passes") {
    const std::vector<std::string> examples = codeBlocksOf("surfaces.md", "hlsl");
    REQUIRE(examples.size() >= 5);
    for (const std::string& example : examples) {
        CAPTURE(example);
        const size_t start = example.rfind("\nsurface ") + std::string_view("\nsurface ").size();
        const std::string name = example.substr(start, example.find_first_of(" \n", start) - start);
        ShaderLibrary library(kSamples);
        const std::string sample = SPVMIX_SOURCE_DIR "/samples/surfaces/" + name + ".sdsl";
        if (std::filesystem::exists(sample)) CHECK(readFile(sample) == example);
        library.setSource(name + ".sdsl", example);
        const Result<ShaderDescription> shader = generateShader(library, name);
        REQUIRE_MESSAGE(shader.diagnostics.empty(), toText(shader.diagnostics));
        for (const ShaderDescription::Pass& pass : shader->passes) checkValid(*pass.program);
    }
}

}  // namespace spvmix::test
