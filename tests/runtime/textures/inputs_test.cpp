// What a host can set on a texture program, and what it cannot.
#include "tests/runtime/textures/fixture.h"

namespace spvmix::test {

TEST_CASE_FIXTURE(Textures, "a texture program takes scalars and vectors") {
    TextureProgram program =
        add(sksl("uniform float f; uniform int i; uniform int flag; uniform float2 v2;"
                 "uniform half3 v3; uniform vec4 v4; uniform int2 pair;",
                 "f + v2.y, float(i + 100 * flag + pair.y), v3.z + v4.w"));
    CHECK(evaluate(program) == Bytes{0, 0, 0, 255});
    CHECK(program.set("f", 1.0F).empty());
    CHECK(program.set("i", 2).empty());
    CHECK(program.set("flag", true).empty());
    CHECK(program.set("v2", Float2{3, 10}).empty());
    CHECK(program.set("v3", Float3{4, 5, 20}).empty());
    CHECK(program.set("v4", Float4{6, 7, 8, 40}).empty());
    CHECK(program.set("pair", std::array<int32_t, 2>{9, 30}).empty());
    CHECK(evaluate(program) == Bytes{11, 132, 60, 255});

    CHECK(program.set("flag", false).empty());
    program.unset("v2");
    CHECK(evaluate(program) == Bytes{1, 32, 60, 255});
}

TEST_CASE_FIXTURE(Textures, "a host's matrix for row vectors transforms alike in a texture program") {
    TextureProgram flat = add(sksl("uniform float3x3 m;", "m * float3(1, 2, 1)"));
    CHECK(flat.set("m", Float3x3{{{1, 2, 3}, {4, 5, 6}, {10, 20, 30}}}).empty());
    CHECK(evaluate(flat) == Bytes{19, 32, 45, 255});

    TextureProgram solid = add(sksl("uniform mat4 m;", "(m * float4(1, 2, 3, 1)).yzw"));
    CHECK(solid.set("m", Float4x4{{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}}}).empty());
    CHECK(evaluate(solid) == Bytes{58, 65, 72, 255});
}

TEST_CASE_FIXTURE(Textures, "a texture program takes arrays of exactly their length, and copies them") {
    TextureProgram program =
        add(sksl("uniform float weights[3]; uniform float4 points[2];", "weights[0], weights[2], points[1].z"));
    std::vector<float> weights{1, 2, 3};
    const std::vector<Float4> points{{4, 5, 6, 7}, {8, 9, 10, 11}};
    CHECK(program.set("weights", std::span(weights)).empty());
    CHECK(program.set("points", std::span(points)).empty());
    weights = {7, 7};
    CHECK(messageOf(program.set("weights", std::span(weights))) ==
          "'weights' is a 'float[3]', but was given a 'float[2]'");
    CHECK(evaluate(program) == Bytes{1, 3, 10, 255});

    CHECK(program.set("weights[2]", 50.0F).empty());
    program.unset("points");
    CHECK(evaluate(program) == Bytes{1, 50, 0, 255});
    program.unset("weights");
    CHECK(evaluate(program) == Bytes{0, 0, 0, 255});
}

TEST_CASE_FIXTURE(Textures, "a colour fits a float4 and a float3") {
    TextureProgram program = add(sksl("uniform float3 rgb; uniform float after; uniform float4 rgba;",
                                      "rgb.b * 255.0, after * 255.0, rgba.a * 255.0"));
    CHECK(program.set("rgb", Colour{0, 0, 0.2F, 1}).empty());
    CHECK(program.set("rgba", Colour{0, 0, 0, 0.4F}).empty());
    CHECK(evaluate(program) == Bytes{51, 0, 102, 255});
    CHECK(program.setText("rgb", "#000080").empty());
    CHECK(evaluate(program) == Bytes{128, 0, 102, 255});
}

TEST_CASE_FIXTURE(Textures, "a wrong shape fails at the call, names both sides and changes nothing") {
    TextureProgram program =
        add(sksl("uniform float f; uniform float3 v; uniform float3x3 m; uniform shader image;"
                 "uniform float uTime;",
                 "f, uTime, image.eval(frag).r"));
    CHECK(program.set("f", 7.0F).empty());
    tick();
    CHECK(messageOf(program.set("f", Float4{})) == "'f' is a 'float', but was given a 'float4'");
    CHECK(messageOf(program.set("f", 2)) == "'f' is a 'float', but was given a 'int'");
    CHECK(messageOf(program.set("f", true)) == "'f' is a 'float', but was given a 'bool'");
    CHECK(messageOf(program.set("f", Colour{})) == "'f' is a 'float', but was given a 'Colour'");
    CHECK(messageOf(program.set("v", Float4{})) == "'v' is a 'float3', but was given a 'float4'");
    CHECK(messageOf(program.set("m", Float4x4{})) == "'m' is a 'float3x3', but was given a 'float4x4'");
    CHECK(messageOf(program.set("m", Colour{})) == "'m' is a 'float3x3', but was given a 'Colour'");
    CHECK(messageOf(program.set("image", 1.0F)) == "'image' is a 'Texture2D<float4>', but was given a 'float'");
    CHECK(messageOf(program.setTexture("f", solid(all(1)))) ==
          "'f' is a 'float', but was given a 'Texture2D<rgba32f>'");
    CHECK(messageOf(program.set("uTime", 1.0F)) == "'uTime' is filled in, but was given a value");
    CHECK(hasErrors(program.setText("f", "1, 2")));
    CHECK(evaluate(program) == Bytes{7, 0, 0, 255});
    CHECK(program.evaluations() == 1);
}

TEST_CASE_FIXTURE(Textures, "an unknown name is noted once") {
    TextureProgram program = add(sksl("", "1, 2, 3"));
    const Diagnostics first = program.set("uGone", 1.0F);
    CHECK(messageOf(first) == "the program reads no 'uGone'");
    CHECK(!hasErrors(first));
    CHECK(program.set("uGone", Float2{}).empty());
    CHECK(program.setTexture("other", solid(all(1))).size() == 1);
    CHECK(evaluate(program) == Bytes{1, 2, 3, 255});
}

TEST_CASE_FIXTURE(Textures, "an image is read in the program's pixels, and is transparent while it is not set") {
    TextureProgram program =
        add("uniform shader image; half4 main(float2 frag) { return image.eval(frag); }", {.width = 4, .height = 2});
    CHECK(evaluate(program) == Bytes{0, 0, 0, 0});
    const Picture image{2, 1, {200, 0, 0, 255, 0, 100, 50, 128}};
    CHECK(program.setTexture("image", valueOf(toTexture(device(), image))).empty());
    CHECK(evaluate(program) == Bytes{200, 0, 0, 255});
    CHECK(pixelOf(program, 3, 1) == Bytes{0, 100, 50, 128});
    program.unset("image");
    CHECK(evaluate(program) == Bytes{0, 0, 0, 0});
}

TEST_CASE_FIXTURE(Textures, "SDSL can be the program of a texture") {
    const std::string text = pixelShader(
        "float2 uSize; float uTime; float Gain = 3; stream float4 Pixel : SV_Position; stream float2 Uv : TEXCOORD0;",
        "float4(streams.Pixel.x * 2 + uSize.x, streams.Uv.y * 200, uTime * Gain, 51) / 255");
    TextureProgram program = valueOf(scheduler.add({.text = text, .file = "Test.sdsl"}, {.width = 10, .height = 2}));
    tick(2);
    CHECK(pixelOf(program, 3, 1) == Bytes{17, 150, 6, 51});
    CHECK(program.set("Gain", 10.0F).empty());
    tick(2);
    CHECK(pixelOf(program)[2] == 20);
    program.unset("Test.Gain");
    tick(2);
    CHECK(pixelOf(program)[2] == 6);
}

}  // namespace spvmix::test
