// Each kind of input shows something true with no options.
#include "runtime/viewer/panel/slot_choices.h"
#include "runtime/viewer/values_file.h"
#include "tests/viewer/easel.h"

namespace spvmix::test {
namespace {

constexpr std::string_view kEffect = R"(shader Effect {
    stage Texture2D Texture0; stage float2 Texture0TexelSize; stage Texture2D Texture1; stage SamplerState Linear;
    cbuffer PerDraw { stage float4x4 MatrixTransform; stage float4x4 Projection; };
    stage stream float4 Position : POSITION; stage stream float2 Uv : TEXCOORD0;
    stage stream float4 Clip : SV_Position; stage stream float4 Target : SV_Target0;
    stage float4 Shading() { return Texture0.Sample(Linear, streams.Uv); }
    stage void VSMain() { streams.Clip = mul(streams.Position, MatrixTransform); }
    stage void PSMain() { streams.Target = Shading(); } };)";

}  // namespace

TEST_CASE_FIXTURE(Easel, "an image effect fills the view with test pictures, and knows the size of their texels") {
    show("Effect.sdsl", kEffect);
    const Image first = draw();
    CHECK(hexAt(first, 0, 0) != "000000");
    CHECK(hexAt(first, 0, 12) == "FF0000");
    CHECK(remark == "");

    show("Shift.sdsl", R"(shader Shift : Effect { stage override float4 Shading() {
        return Texture0.Sample(Linear, streams.Uv + Texture0TexelSize * float2(0, 2)) * Projection[2][3] * -1; } };)");
    CHECK(hexAt(draw(), 0, 10) == "FF0000");
    show("Other.sdsl",
         "shader Other : Effect { stage override float4 Shading() { return Texture1.Sample(Linear, streams.Uv); } };");
    CHECK(draw().texels != first.texels);

    show("Size.sdsl",
         "shader Size : Effect { stage override float4 Shading() { return float4(Texture0TexelSize, "
         "Texture0.Load(0).b, 1); } };");
    settings.values = {{"Texture0", save("small.png", filled(5, 1, {0, 0, 0.4F, 1}))}};
    CHECK(centre() == "33FF66");
    settings.scene.shape = PreviewShape::Sphere;
    CHECK(centre() == "33FF66");
    CHECK(hexAt(draw(), 1, 1) == "000000");
}

TEST_CASE_FIXTURE(Easel, "a triangle from SV_VertexID gets three vertices, or as many as are asked for") {
    show("Triangle.hlsl", R"(
        float4 MainVS(uint id : SV_VertexID, out float3 c : COLOR) : SV_Position {
            c = id < 3 ? float3(1, 0, 0) : float3(0, 1, 0);
            return float4(id % 3 == 1 ? 3 : -1, id % 3 == 2 ? 3 : -1, 0, 1); }
        float4 MainPS(float3 c : COLOR) : SV_Target { return float4(c, 1); })");
    const Image image = draw();
    for (const uint32_t x : {0, 16})
        for (const uint32_t y : {0, 16}) CHECK(hexAt(image, x, y) == "FF0000");
    settings.vertexCount = 6;
    CHECK(centre() == "00FF00");
}

TEST_CASE_FIXTURE(Easel, "a mixin without an entry point is wrapped") {
    settings.input = "Colour<1, 0.2, 0.4>";
    CHECK(hexAt(draw(), 0, 0) == "FF3366");
    settings.input = "Checker<2, 2>";
    CHECK(hexAt(draw(), 3, 3) == "FFFFFF");
    CHECK(hexAt(draw(), 13, 3) == "000000");
    settings.input = "Facing";
    CHECK(centre() == "FFFFFF");
    CHECK(hexAt(draw(), 0, 0) == "000000");

    show("Helpers.sdsl", "shader Helpers { float2 Twice(float2 uv) { return uv * 2; } float Last() { return 0.2; } };");
    CHECK(centre() == "333333");
    settings.method = "Twice";
    CHECK(centre() == "FFFF00");
    settings.method = "Twise";
    CHECK(has(errors(), "did you mean 'Twice'"));

    settings.method = "";
    show("Idle.sdsl", "shader Idle : Stages { float3 Compute() { return float3(0, 0.2, 1); } };");
    CHECK(centre() == "0033FF");
    settings.input = "AlbedoLayer";
    CHECK(has(errors(), "nothing-to-show"));
}

TEST_CASE_FIXTURE(Easel, "a compute shader's image is shown") {
    show("Kernel.hlsl", R"(RWTexture2D<float4> Result; float Time;
        [numthreads(8, 8, 1)] void MainCS(uint2 id : SV_DispatchThreadID) { Result[id] = float4(id / 20.0, Time, 0); })");
    settings.scene.time = 0.2F;
    CHECK(hexAt(draw(), 16, 4) == "CC3333");
    CHECK(draw().at(0)[3] == 1);
    settings.isLinear = true;
    CHECK(hexAt(draw(), 0, 0) == "00007C");
    show("Sums.hlsl", "RWStructuredBuffer<int> Sums; [numthreads(1, 1, 1)] void MainCS() { Sums[0] = 1; }");
    CHECK(has(errors(), "RWTexture2D"));
}

TEST_CASE_FIXTURE(Easel, "a surface draws its colour passes in order, after those that they rely on") {
    show("Coats.sdsl", R"(
        block Fill { void Main(in float4 P : POSITION, out float4 Clip : SV_Position) { Clip = float4(P.xy, 0.5, 1); } };
        block Near { void Main(in float4 P : POSITION, out float4 Clip : SV_Position) { Clip = float4(P.xy, 0.1, 1); } };
        block Red { keyword DIM; float Gain = 1; void Main(out float4 C : SV_Target0) { C = float4(Gain, 0, 0, 1); } };
        block Green { void Main(out float4 C : SV_Target0) { C = float4(0, 1, 0, 0.2); } };
        template Twice {
            pass ShadowCaster { state { ColorMask = 0; } vertex { Near; } }
            pass Depth { state { ColorMask = 0; } vertex { Fill; } }
            pass Base { state { ZTest = Equal; } vertex { Fill; } fragment { Red; } }
            pass Coat { state { Blend = SrcAlpha OneMinusSrcAlpha; } vertex { Fill; } fragment { Green; } } };
        surface Coats { use Twice; };)");
    CHECK(centre() == "CC3300");
    settings.values = {{"Gain", "0.5"}};
    CHECK(centre() == "663300");
    settings.values = {};
    settings.load.pass = "Coat";
    CHECK(centre() == "003300");
    settings.load.pass = "Depth";
    CHECK(centre() == "000000");
    CHECK(has(warnings, "no-colour"));
}

TEST_CASE_FIXTURE(Easel, "[Default] counts on parameters and slots, and slots can be filled") {
    write("Number.sdsl", "shader Number { float Compute() { return 0; } };");
    showPixels("[Default(0.2f)] float Red; [Default(0.4)] compose Number Green; compose Number Blue;",
               "float4(Red, Green.Compute(), Blue.Compute(), 1)");
    CHECK(centre() == "336600");
    CHECK(remark == "slots that are empty: Blue");
    settings.values = {{"Green", "1"}, {"Blue", "0.6"}};
    CHECK(centre() == "33FF99");
    write("One.sdsl", "shader One : Number { override float Compute() { return 1; } };");
    settings.values = {};
    settings.slots = {{"Green", "0.8"}, {"Blue", "One"}};
    CHECK(centre() == "33CCFF");
    settings.slots = {{"Gren", "0.8"}};
    CHECK(has(errors(), "'Gren' is no slot"));

    settings.input = SPVMIX_SOURCE_DIR "/samples/materials/lambert.json";
    settings.stream = "Albedo";
    settings.slots = {{"layers[0]", "AlbedoLayer"}, {"layers[0].source", "Colour<0.2, 0.4, 1>, Remap<0, 1>"}};
    CHECK(centre() == "3366FF");
    settings.slots.push_back({"layers[0]", ""});
    CHECK(centre() == "CCCCCC");

    const ShaderLibrary library({.searchPaths = {toPath(path())}});
    CHECK(viewer::findSlotChoices(library, "Number") == std::vector<std::string>{"One"});
}

TEST_CASE_FIXTURE(Easel, "a stream of a surface is shown under its author's name") {
    settings.input = SPVMIX_SOURCE_DIR "/samples/surfaces/Rust.sdsl";
    settings.values = {{"Age", "-1"}, {"Metal", "0.2, 0.4, 0.6"}};
    settings.stream = "Albedo";
    CHECK(centre() == "336699");
    settings.stream = "Albedoo";
    CHECK(has(errors(), "did you mean 'Albedo'"));
}

TEST_CASE_FIXTURE(Easel, "SkSL gets Skia's inputs, whether or not it declares them") {
    settings.scene.time = 0.2F;
    for (const char* declarations :
         {"", "uniform float2 iResolution; uniform float iTime;", "uniform float3 iResolution;"}) {
        show("Toy.sksl", fmt::format("{} half4 main(float2 p) {{ return half4(iResolution.x / 255, iTime, 0, 1); }}",
                                     declarations));
        CHECK(centre() == "113300");
        CHECK(remark == "");
    }
}

TEST_CASE_FIXTURE(Easel, "one line names what is zero, white, empty or missing") {
    showPixels(
        "cbuffer B { float Gain; float Unused; float Fine = 0; }; float Time; float4x4 Turn; compose Source Extra[];"
        "stream float Weight : BLENDWEIGHT; float Sum() { float s = 0; foreach (var e in Extra) s += e.Value().x; "
        "return s; }",
        "Gain + Fine + Time + Turn[0][0] * 0.2 + Sum() + streams.Weight");
    CHECK(centre() == "333333");
    CHECK(remark ==
          "parameters that are zero: Test.Gain; slots that are empty: Extra; attributes that the mesh lacks: "
          "BLENDWEIGHT0");
    settings.input = SPVMIX_SOURCE_DIR "/samples/surfaces/Poster.sdsl";
    draw();
    CHECK(remark == "textures that are white: Print.Map");
}

TEST_CASE_FIXTURE(Easel, "a loop that lavapipe cuts short is an error, and any other is drawn") {
    const std::string loop =
        "int Count; float Sum() { float s = 0; for (int i = 0; i < Count; ++i) s += 1; return s; }";
    settings.scene.width = settings.scene.height = 2;
    const auto check = [&] {
        settings.values = {{"Count", "60000"}};
        CHECK(hexAt(draw(), 1, 1) == "333333");
        settings.values = {{"Count", "120000"}};
        const Result<Image> image = tryDraw();
        CHECK((image ? hexAt(*image, 1, 1) == "666666" : image.diagnostics[0].code == "loop-cut-short"));
    };
    showPixels(loop, "Sum() / 300000");
    check();
    showPixels(loop + "float Kept() { float s = Sum(); clip(s - Count); return s; }", "Kept() / 300000");
    check();
    show("Kernel.hlsl", loop +
                            "RWTexture2D<float> Result; [numthreads(1, 1, 1)]"
                            "void MainCS(uint2 id : SV_DispatchThreadID) { Result[id] = Sum() / 300000; }");
    check();
}

TEST_CASE_FIXTURE(Easel, "a value is set by a short name, and one number fills a vector") {
    write("Part.sdsl", "shader Part { float Level; float Get() { return Level; } };");
    showPixels(
        "struct Lamp { float3 Colour; }; Lamp Lamps[2]; float3 Tint; [Color] float4 Paint = 0; compose Part a; compose "
        "Part b;",
        "float4(Tint + Lamps[1].Colour + Paint.rgb * Paint.a + float3(a.Get(), b.Get(), 0), 1)");
    const auto with = [&](const char* name, const char* value) {
        settings.values = {{name, value}};
        return centre();
    };
    CHECK(with("Tint", "0.2") == "333333");
    CHECK(with("test.tint", "0.2, 0.4") == "336600");
    CHECK(with("Lamps[1].Colour", "0.4") == "666666");
    CHECK(with("Paint", "1, 0, 0.2") == "FF0033");
    CHECK(with("Level.b", "1") == "00FF00");
    CHECK(with("Tnit", "1") == "000000");
    CHECK(has(warnings, "did you mean 'Test.Tint'"));
    settings.values = {{"Level", "1"}};
    CHECK(has(errors(), "could be 'Part.Level.a' or 'Part.Level.b'"));
    settings.values = {{"Tint", "1, 2, 3, 4"}};
    CHECK(has(errors(), "cannot set 'Test.Tint'"));
    settings.isLinear = true;
    CHECK(with("Paint", "#C08040") == "C08040");
}

TEST_CASE_FIXTURE(Easel, "a values file gives the picture back, wherever it lies and however it was saved") {
    showPixels("Texture2D Map; float Gain; compose Source extra;", "Map.Load(0) * Gain * SCALE + extra.Value()");
    settings.values = {{"Map", "data:" + save("maps/a, b.png", filled(1, 1, {0, 0.8F, 0, 1}))}, {"Gain", "0.25"}};
    settings.slots = {{"extra", "Colour<0.2, 0, 0>"}};
    settings.load.macros = {{"SCALE", "2"}};
    settings.scene.shape = PreviewShape::Cube;
    settings.scene.yaw = 33.5F;
    const Image before = draw();
    CHECK(hexAt(before, 8, 8) == "336600");

    const std::string text = toValuesFile(settings, path() + "/saved/Test.values");
    CHECK(has(text, "set Map=data:../maps/a, b.png\n"));
    std::string windows = "\xEF\xBB\xBF";
    for (const char letter : text) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    settings = {.input = settings.input, .scene = Easel().settings.scene};
    requireNoErrors(readValuesFile(write("saved/Test.values", windows), settings));
    CHECK(draw().texels == before.texels);
    CHECK(has(toText(readValuesFile(write("bad.values", "\nyaw left\n"), settings)), "bad.values:2:1: error: 'left'"));
}

}  // namespace spvmix::test
