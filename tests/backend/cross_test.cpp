// GLSL, GLSL ES, HLSL and MSL: what compiles, what it draws, how it is bound, and what is refused.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/shader_library.h>

#include "tests/backend/helpers.h"

namespace spvmix::test {
namespace {

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// Binds OpenGL's code as the Vulkan program is bound, knowing only what `bindings` say.
std::string rebindForVulkan(const TargetCode& code, const Reflection& reflection) {
    const auto numberOf = [&](const std::string& key) {
        for (const ConstantBuffer& buffer : reflection.constantBuffers) {
            if (buffer.name == key) return buffer.binding;
        }
        for (const Resource& resource : reflection.resources) {
            if (resource.key == key) return resource.binding;
        }
        FAIL("reflection lacks ", key);
        return 0U;
    };
    std::string text = code.bytes;
    const auto replace = [&](const std::string& from, const std::string& to) {
        REQUIRE_MESSAGE(has(text, from), from, "\n", text);
        text.replace(text.find(from), from.size(), to);
    };
    for (const TargetBinding& binding : code.bindings) {
        if (binding.slotClass == SlotClass::UniformBuffer) {
            constexpr const char* kBlock = "binding = {}, std140) uniform {}\n";
            replace(fmt::format(kBlock, binding.slot, binding.name),
                    fmt::format(kBlock, numberOf(binding.key), binding.name));
            continue;
        }
        replace(fmt::format("binding = {}) uniform {}sampler2D {};", binding.slot, has(text, "320 es") ? "highp " : "",
                            binding.name),
                fmt::format("binding = {0}) uniform highp texture2D {1}T;\n"
                            "layout(binding = {2}) uniform highp sampler {1}S;\n"
                            "#define {1} sampler2D({1}T, {1}S)",
                            numberOf(binding.key), binding.name, numberOf(binding.samplerKey)));
    }
    return text;
}

Program compiledBack(const Program& program, const TargetOptions& options) {
    const TemporaryFolder folder;
    std::string modules;
    const EntryPoint* entry = program.reflection().entryPoints.data();
    for (TargetCode& code : valueOf(translate(program, options))) {
        code.bytes = rebindForVulkan(code, program.reflection());
        const std::string file = writeStage(folder, "stage", code);
        runTool(folder,
                fmt::format("glslangValidator -V --source-entrypoint main -e {0} {1} -o {1}.spv", entry++->name, file));
        modules += " " + file + ".spv";
    }
    runTool(folder, "spirv-link --target-env vulkan1.0 -o linked.spv" + modules);
    return withModule(program, readFile(folder.path() + "/linked.spv"));
}

/// One line for each binding.
std::string bindingsOf(const TargetCode& code) {
    constexpr std::array kClasses{"descriptor", "uniform", "storage", "texture", "image", "sampler", "uav", "buffer"};
    std::string text;
    for (const TargetBinding& binding : code.bindings) {
        text += fmt::format("{}{}={}{}{} ", kClasses[static_cast<size_t>(binding.slotClass)], binding.slot, binding.key,
                            binding.samplerKey.empty() ? "" : "+", binding.samplerKey);
    }
    return text;
}

std::string refusalOf(std::string_view source, Target target, std::optional<BufferLayout> layout = {}) {
    const auto result = translate(linkWithLayout(source, layout.value_or(defaultLayout(target))), {.target = target});
    return result ? "accepted" : toText(result.diagnostics);
}

constexpr std::string_view kResources = R"(shader Test {
    cbuffer PerDraw { float4 Shift; };
    [[vk::push_constant]] cbuffer Pushed { float Gain; };
    Texture2D Height; Texture2D Maps[2]; Texture2D Table;
    SamplerState Near; SamplerState Far;
    StructuredBuffer<float4> Lights; RWStructuredBuffer<float> Log; RWTexture2D<float> Canvas;
    stream float4 At : POSITION; stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
    void VSMain() { streams.Position = streams.At + Shift + Height.SampleLevel(Near, 0, 0); }
    void PSMain() {
        Log[0] = Gain; Canvas[uint2(0, 0)] = 1;
        streams.Colour = Maps[1].Sample(Far, 0) + Height.Sample(Far, 0) + Height.Sample(Near, 0) + Table.Load(0) + Lights[0];
    }
};)";

}  // namespace

TEST_CASE("glslang accepts the samples as GLSL, GLSL ES and HLSL, optimised or not") {
    for (const std::string sample : kSamples) {
        for (const Target target : {Target::Glsl, Target::Essl, Target::Hlsl}) {
            const Program program = linkSample(sample, defaultLayout(target));
            for (const Optimisation optimisation : {Optimisation::None, Optimisation::Speed}) {
                const TemporaryFolder folder;
                std::string command = glslangFor(target);
                const auto stages = valueOf(translate(program, {target, optimisation, true}));
                REQUIRE(stages.size() == 2);
                for (const TargetCode& code : stages) {
                    const std::string file = writeStage(folder, sample, code);
                    if (target == Target::Hlsl) runTool(folder, fmt::format("{} {}", glslangFor(target), file));
                    command += " " + file;
                }
                if (target != Target::Hlsl) runTool(folder, command);
            }
        }
    }
}

TEST_CASE("the samples' GLSL, compiled back, draws the same pixels") {
    for (const std::string sample : kSamples) {
        INFO(sample);
        const Program original = linkSample(sample);
        const Program std140 = linkSample(sample, BufferLayout::Std140);
        checkSamePicture(original, compiledBack(std140, {Target::Glsl}));
        checkSamePicture(original, compiledBack(std140, {Target::Essl, Optimisation::Speed}));
    }
}

TEST_CASE("each target numbers bindings its own way, and its text agrees") {
    const Program program = linkWithLayout(kResources, BufferLayout::Std140);

    const auto glsl = valueOf(translate(program, {Target::Glsl}));
    CHECK(bindingsOf(glsl[0]) == "uniform0=PerDraw texture0=Test.Height+Test.Near ");
    CHECK(bindingsOf(glsl[1]) ==
          "uniform1=Pushed storage0=Test.Lights storage1=Test.Log texture0=Test.Height+Test.Near "
          "texture1=Test.Maps+Test.Far texture3=Test.Height+Test.Far texture4=Test.Table image0=Test.Canvas ");
    CHECK(has(glsl[1].bytes, "layout(binding = 1) uniform sampler2D Test_Maps_Test_Far[2];"));
    CHECK(has(glsl[1].bytes, "layout(binding = 1, std140) uniform Pushed"));
    for (const TargetBinding& binding : glsl[1].bindings) CHECK(has(glsl[1].bytes, " " + binding.name));

    const auto hlsl = valueOf(translate(program, {Target::Hlsl}));
    CHECK(bindingsOf(hlsl[1]) ==
          "uniform1=Pushed texture0=Test.Height texture1=Test.Maps texture3=Test.Table texture4=Test.Lights "
          "sampler0=Test.Near sampler1=Test.Far uav0=Test.Log uav1=Test.Canvas ");
    for (const char* part : {"Pushed : register(b1)", "Test_Table : register(t3)", "Test_Lights : register(t4)",
                             "Test_Far : register(s1)", "Test_Canvas : register(u1)"}) {
        CHECK_MESSAGE(has(hlsl[1].bytes, part), part, "\n", hlsl[1].bytes);
    }
    CHECK(has(hlsl[0].bytes, "in_At : POSITION0"));

    const auto msl = valueOf(translate(program, {Target::Msl}));
    CHECK(bindingsOf(msl[0]) == "texture0=Test.Height sampler0=Test.Near buffer0=PerDraw ");
    CHECK(msl[1].entryPoint == "PSMain");
    for (const char* part : {"Test_Lights [[buffer(0)]]", "cbPushed [[buffer(2)]]", "Test_Canvas [[texture(4)]]",
                             "Test_Far [[sampler(1)]]"}) {
        CHECK_MESSAGE(has(msl[1].bytes, part), part, "\n", msl[1].bytes);
    }

    const std::string json = toJson(program.reflection(), Target::Glsl, glsl);
    CHECK(has(json, "],\n  \"target\": \"glsl\",\n"));
    CHECK(has(json, R"("samplerKey": "Test.Far")"));
}

TEST_CASE("a texture unit keeps its number when the optimiser removes an earlier one") {
    const Program program = linkWithLayout(R"(shader Test {
        Texture2D Dead; Texture2D Live; SamplerState Near; stream float4 Colour : SV_Target0;
        float4 Second(float4 a, float4 b) { return b; }
        void PSMain() { streams.Colour = Second(Dead.Sample(Near, 0), Live.Sample(Near, 0)); }
    };)",
                                           BufferLayout::Std140);
    const TargetCode optimised = valueOf(translate(program, {Target::Glsl, Optimisation::Speed})).back();
    CHECK(!has(optimised.bytes, "texture(Test_Dead"));
    CHECK(bindingsOf(optimised) == "texture0=Test.Dead+Test.Near texture1=Test.Live+Test.Near ");
    CHECK(has(optimised.bytes, "layout(binding = 1) uniform sampler2D Test_Live_Test_Near;"));
}

TEST_CASE("GLSL takes images that are passed to functions, and every kind of stage") {
    const Program images = link(R"(shader Test {
        RWBuffer<uint> Counts;
        void Raise(RWBuffer<uint> counts) { InterlockedMax(counts[0], 3); }
        [numthreads(1, 1, 1)] void CSMain() { Raise(Counts); }
    };)");
    const auto stagesOf = [](const std::string& name) {
        return link(readFile(SPVMIX_SOURCE_DIR "/tests/cases/stages/" + name + ".sdsl"), Composition(name));
    };
    for (const Program& program : {images, stagesOf("Tessellation"), stagesOf("Geometry")}) {
        for (const TargetOptions& options :
             {TargetOptions{Target::Glsl}, {Target::Essl}, {Target::Essl, Optimisation::Size}}) {
            const TemporaryFolder folder;
            std::string command = glslangFor(options.target);
            for (const TargetCode& code : valueOf(translate(program, options)))
                command += " " + writeStage(folder, "stage", code);
            runTool(folder, command);
        }
    }
}

TEST_CASE("no name of the source clashes with the entry point or with a word of the target") {
    ShaderLibrary library;
    library.setSource("Names.hlsl", R"(struct device { float thread, and; };
        cbuffer Values { device Lamp; } Texture2D SPIRV_Cross_Input, select; static float lerp = Lamp.and;
        float frag_main() { return lerp; }
        float main(float x) { return x + Lamp.thread; }
        float4 MainPS(out uint mask : SV_Coverage) : SV_Target
            { mask = 1; return main(frag_main()) + SPIRV_Cross_Input.Load(0) + select.Load(0); })");
    const Program program = valueOf(ShaderMixer(library).link(valueOf(library.load("Names.hlsl"))));
    const TemporaryFolder folder;
    for (const Target target : {Target::Glsl, Target::Essl, Target::Hlsl}) {
        const TargetCode code = valueOf(translate(program, {target})).back();
        runTool(folder, glslangFor(target) + " " + writeStage(folder, "stage", code));
    }
    const TargetCode msl = valueOf(translate(program, {Target::Msl})).back();
    CHECK(msl.entryPoint == "MainPS");
    CHECK(msl.bytes.find(" MainPS(") == msl.bytes.rfind(" MainPS("));
    for (const char* part : {"struct type_device", "float and0;", " select0 [[texture("}) {
        CHECK_MESSAGE(has(msl.bytes, part), part, "\n", msl.bytes);
    }
}

TEST_CASE("HLSL keeps each image's element type, and HLSL and MSL can discard") {
    const Program program = link(R"(shader Test {
        RWTexture2D<float> One; RWTexture2D<float2> Two; stream float4 At : SV_Position; stream float4 C : SV_Target0;
        float Read(RWTexture2D<float> image) { return image[uint2(0, 0)]; }
        void PSMain() { clip(Read(One)); Two[uint2(0, 0)] = 1; streams.C = ddx(streams.At); }
    };)");
    const TargetCode hlsl = valueOf(translate(program, {.target = Target::Hlsl, .validate = true})).back();
    for (const char* part : {"RWTexture2D<float> Test_One", "RWTexture2D<float2> Test_Two", "discard;"}) {
        CHECK_MESSAGE(has(hlsl.bytes, part), part, "\n", hlsl.bytes);
    }
    const TemporaryFolder folder;
    runTool(folder, glslangFor(Target::Hlsl) + " " + writeStage(folder, "stage", hlsl));
    CHECK(has(valueOf(translate(program, {Target::Msl})).back().bytes, "discard_fragment();"));
}

TEST_CASE("what a target lacks is refused by name") {
    const std::string geometry = R"(shader Test {
        stream float4 Position : SV_Position;
        void VSMain() { streams.Position = 1; }
        stream float4 Colour : SV_Target0; void PSMain() { streams.Colour = 1; }
        [maxvertexcount(1)] void GSMain(point Input at[1], inout PointStream<Output> sink) { streams = at[0]; sink.Append(streams); }
    };)";
    CHECK(refusalOf(geometry, Target::Glsl) == "accepted");
    CHECK(
        has(refusalOf(geometry, Target::Hlsl), "the geometry stage 'GSMain' cannot be written as HLSL [target-stage]"));
    CHECK(has(refusalOf(geometry, Target::Msl), "[target-stage]"));

    const std::string indexed = R"(shader Test {
        StructuredBuffer<float> Tables[2]; int Which;
        stream float4 C : SV_Target0; void PSMain() { streams.C = Tables[Which][0]; }
    };)";
    CHECK(has(refusalOf(indexed, Target::Essl), "an array of buffers"));

    const auto drawing = [](const std::string& members, const std::string& value) {
        return "shader Test { " + members + " stream float4 C : SV_Target0; void PSMain() { streams.C = " + value +
               "; } };";
    };
    const std::string doubles = drawing("double D;", "(float)(D * D)");
    CHECK(refusalOf(doubles, Target::Glsl) == "accepted");
    CHECK(has(refusalOf(doubles, Target::Essl), "the pixel stage uses 'double'"));
    CHECK(has(refusalOf(doubles, Target::Msl), "[target-feature]"));

    const std::string waves = drawing("float F;", "WaveActiveSum(F)");
    CHECK(has(refusalOf(waves, Target::Glsl), "wave intrinsics"));
    CHECK(valueOf(translate(link(waves), {Target::Hlsl})).back().bytes.starts_with("// Shader model 6.0\n"));

    const std::string lamps =
        drawing("struct Lamp { float3 a; float3 b; float3 c; float3 d; }; Lamp L[2]; float F;", "L[1].d.z + F");
    CHECK(has(valueOf(translate(link(lamps), {Target::Hlsl})).back().bytes, "Test_F : packoffset(c8)"));
    const std::string nested = drawing("struct In { float2 a; }; struct Out { In i; float b; }; Out O;", "O.b");
    CHECK(has(refusalOf(nested, Target::Hlsl), "HLSL cannot put the field 'b' of 'Test.O' at offset 16"));

    const std::string blending = drawing("RWTexture2D<float4> I;", "I[uint2(0, 0)] += 1");
    CHECK(has(refusalOf(blending, Target::Essl), "for both reading and writing"));

    const std::string line = drawing("Texture1D<float> T; SamplerComparisonState S;", "T.SampleCmp(S, 0, 0)");
    CHECK(has(refusalOf(line, Target::Glsl), "a comparison on a 'Texture1D'"));
    CHECK(has(refusalOf(line, Target::Essl), "a one-dimensional texture"));
    CHECK(has(refusalOf(drawing("RWTexture2D<float2> I;", "I[uint2(0, 0)].x"), Target::Essl), "'rg32f'"));
    const std::string coverage = drawing("stream uint X : SV_Coverage;", "streams.X");
    CHECK(has(valueOf(translate(link(coverage), {Target::Hlsl})).back().bytes, "uint(gl_SampleMaskIn);"));

    const std::string tight = drawing("float A; float3 B;", "float4(B, A)");
    CHECK(refusalOf(tight, Target::Glsl) == "accepted");
    CHECK(has(refusalOf(tight, Target::Glsl, BufferLayout::Direct3D), "[target-layout]"));
    CHECK(has(refusalOf(tight, Target::Glsl, BufferLayout::Direct3D), "use the layout 'std140'"));
    CHECK(has(refusalOf(tight, Target::Hlsl, BufferLayout::Scalar), "[target-layout]"));
}

}  // namespace spvmix::test
