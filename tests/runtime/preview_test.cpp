// Pictures of programs, and the samples.
#include <cstdlib>
#include <set>

#include "samples/material_system.h"
#include "tests/runtime/host.h"

namespace spvmix::test {
namespace {

std::string pixelAt(const Picture& picture, uint32_t x, uint32_t y) {
    const uint8_t* pixel = &picture.pixels[4 * (y * picture.width + x)];
    return fmt::format("{:02X}{:02X}{:02X}", pixel[0], pixel[1], pixel[2]);
}

struct Studio {
    LiveProgram make(const Program& linked) const {
        return LiveProgram(valueOf(Pipeline::create(device(), linked, preview.pipelineState())));
    }
    Picture render(LiveProgram& program, PreviewShape shape = PreviewShape::Automatic) const {
        Picture picture = valueOf(preview.render(
            program, {.shape = shape, .width = 33, .height = 33, .yaw = 0, .pitch = 0, .background = {0, 0, 0, 1}}));
        checkNoMessages();
        return picture;
    }

    Preview preview = valueOf(Preview::create(device()));
    TemporaryFolder folder;
};

}  // namespace

TEST_CASE_FIXTURE(Studio, "a PNG texture on the quad comes out upright") {
    const Picture corners{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 10, 20, 30, 255}};
    const std::string file = folder.write("map.PNG", toPng(corners));
    LiveProgram program =
        make(link(pixelShader("Texture2D Map; SamplerState S; float Gain; stream float2 Uv : TEXCOORD0;",
                              "Map.Sample(S, streams.Uv) * Gain")));
    CHECK(preview.apply("Test.Map=" + file, program.parameters()).empty());
    CHECK(preview.apply("Test.Gain=1", program.parameters()).empty());
    const Picture picture = render(program);
    CHECK(pixelAt(picture, 0, 0) == "FF0000");
    CHECK(pixelAt(picture, 32, 0) == "00FF00");
    CHECK(pixelAt(picture, 32, 32) == "0A141E");

    for (const std::string& setting :
         {std::string("Test.Gain"), std::string("Test.Map=1"), "Test.Gain=" + file,
          "Test.Map=" + folder.path() + "/none.png", "Test.Map=" + folder.write("text.png", "hello"),
          "Test.Map=" + folder.write("cut.png", toPng(corners).substr(0, 45))}) {
        CHECK_MESSAGE(hasErrors(preview.apply(setting, program.parameters())), setting);
    }
}

TEST_CASE_FIXTURE(Studio, "the camera faces the front of each shape, and --set comes before it") {
    LiveProgram program = make(link(R"(shader Test {
        float4x4 WorldViewProjection; float Time;
        stream float4 Position : POSITION; stream float3 Normal : NORMAL; stream float4 Clip : SV_Position;
        stream bool IsFront : SV_IsFrontFace; stream float4 Extra : BLENDWEIGHT; stream float4 Target : SV_Target0;
        void VSMain() { streams.Clip = mul(streams.Position, WorldViewProjection) + streams.Extra; }
        void PSMain() { streams.Target = float4(Time, streams.IsFront, streams.Normal.z > 0.99, 0); } };)"));
    requireNoErrors(preview.apply("Test.Time=0.2", program.parameters()));
    for (const PreviewShape shape : {PreviewShape::Sphere, PreviewShape::Cube, PreviewShape::Quad}) {
        const Picture picture = render(program, shape);
        CHECK(pixelAt(picture, 16, 16) == "33FFFF");
        CHECK(pixelAt(picture, 0, 0) == "000000");
        CHECK((pixelAt(picture, 5, 5) == "000000") == (shape == PreviewShape::Sphere));
    }
}

TEST_CASE_FIXTURE(Studio, "every sample compiles without a warning, and each material looks different") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SAMPLE_SHADERS}});
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SPVMIX_SAMPLE_SHADERS)) {
        if (entry.is_regular_file()) CHECK(toText(library.check(entry.path())) == "");
    }
    std::set<std::vector<uint8_t>> pictures;
    const auto look = [&](const Composition& composition, const sample::Material& material) {
        const Result<Program> linked = ShaderMixer(library).link(composition);
        REQUIRE(toText(linked.diagnostics) == "");
        checkValid(*linked);
        LiveProgram program = make(*linked);
        apply(material, device(), program.parameters());
        const Picture picture = render(program);
        CHECK(pixelAt(picture, 13, 13) != "000000");
        CHECK(pictures.insert(picture.pixels).second);
    };
    for (const auto& entry : std::filesystem::directory_iterator(SPVMIX_SOURCE_DIR "/samples/materials")) {
        INFO(entry.path().string());
        look(valueOf(library.load(entry.path().string())), {});
    }
    for (const sample::Material& material : sample::gallery()) {
        INFO(material.name);
        look(compose(material), material);
    }
    look(Composition{"Unlit", "Ripple<0.1>"}, {});
}

TEST_CASE_FIXTURE(Studio, "the mips of a PNG file average light, unless its key names data") {
    const std::string file = folder.write("map.png", toPng({2, 1, {0, 0, 0, 0, 255, 255, 255, 255}}));
    LiveProgram program = make(link(pixelShader(
        "Texture2D Albedo, NormalMap;", "float4(Albedo.Load(int3(0, 0, 1)).ra, NormalMap.Load(int3(0, 0, 1)).r, 1)")));
    requireNoErrors(preview.apply("Test.Albedo=" + file, program.parameters()));
    requireNoErrors(preview.apply("Test.NormalMap=" + file, program.parameters()));
    const Picture picture = render(program);
    CHECK(std::abs(picture.pixels[0] - 188) <= 1);
    CHECK(std::abs(picture.pixels[1] - 128) <= 1);
    CHECK(std::abs(picture.pixels[2] - 128) <= 1);
}

}  // namespace spvmix::test
