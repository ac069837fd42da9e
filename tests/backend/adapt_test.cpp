// DXC's layouts, and the steps that fit a module to a host, by the values that shaders then compute.
#include <doctest/doctest.h>
#include <spvmix/hlsl.h>
#include <spvmix/shader_library.h>
#include <spvmix/validate.h>

#include <string>

#include "tests/backend/helpers.h"

namespace spvmix::test {
namespace {

Result<Program> linkPlain(const std::string& source, BufferLayout layout = BufferLayout::Dxc) {
    ShaderLibrary library({.layout = layout});
    library.setSource("Test.hlsl", source);
    return ShaderMixer(library).link(valueOf(library.load("Test.hlsl")));
}

Program adapted(const Program& program, TargetOptions options) {
    options.validate = true;
    return withModule(program, valueOf(translate(program, options)).at(0).bytes);
}

std::string fieldOffsets(const ValueType& type) {
    std::string text;
    for (const StructField& field : type.fields()) text += std::to_string(field.offset) + " ";
    return text;
}

TEST_CASE("each of DXC's layouts has DXC's offsets, and copies between buffers keep every value") {
    const std::string source = R"(
        struct Three { float3 f; };
        struct T { float a; float3 b; Three c; float d; float2x3 e; float f; row_major float2x3 g; float h; int i[2]; float j; };
        struct Small { float a; float2 b; uint c[2]; };
        ConstantBuffer<T> In;
        [[vk::push_constant]] Small push;
        RWStructuredBuffer<T> Out;
        [numthreads(1, 1, 1)] void MainCS(uint id : SV_GroupIndex) {
            Out[0] = In;
            Out[1].a = In.g[id + 1][2] + In.e[id][1];
            Out[1].b = mul(push.b, In.g) + push.c[id + 1];
        })";
    const std::string values =
        "(1, (2, 3, 4), (5, 6, 7), 8, (9, 10, 11, 12, 13, 14), 15, (16, 17, 18, 19, 20, 21), 22, (23, 24), 25)";
    struct Row {
        BufferLayout layout;
        const char* constant;
        const char* structured;
        uint32_t stride;
        const char* pushed;
    };
    for (const Row& row : {
             Row{BufferLayout::Dxc, "0 4 16 32 48 96 112 144 160 192 ", "0 4 16 32 40 64 80 112 116 124 ", 128,
                 "0 4 12 "},
             Row{BufferLayout::DxcDirect3D, "0 4 16 28 32 72 80 108 112 132 ", "0 4 16 28 32 56 60 84 88 96 ", 100,
                 "0 4 12 "},
             Row{BufferLayout::DxcOpenGl, "0 16 32 48 64 112 128 160 176 208 ", "0 16 32 48 56 80 96 128 132 140 ", 144,
                 "0 8 16 "},
             Row{BufferLayout::DxcScalar, "0 4 16 28 32 56 60 84 88 96 ", "0 4 16 28 32 56 60 84 88 96 ", 100,
                 "0 4 12 "},
         }) {
        INFO(nameOf(row.layout));
        const Program program = valueOf(linkPlain(source, row.layout));
        const Reflection& reflection = program.reflection();
        CHECK(fieldOffsets(reflection.constantBuffers[0].members[0].type) == row.constant);
        CHECK(fieldOffsets(reflection.resources[0].element) == row.structured);
        CHECK(reflection.resources[0].stride == row.stride);
        CHECK(fieldOffsets(reflection.pushConstants->members[0].type) == row.pushed);
        std::string header = "uniform.In=" + values;
        header.append(", uniform.push=(0, (1, 2), (0, 100)), expect.Out=(")
            .append(values)
            .append(", (31, (154, 157, 160)))");
        for (const uint32_t version : {0U, 3U, 4U}) checkCase(adapted(program, {.spirvMinorVersion = version}), header);
    }
}

TEST_CASE("a mixin takes Direct3D's exact layout too") {
    const Program program = linkWithLayout(R"(shader Test {
        struct Spark { float3 place; };
        cbuffer PerDraw { float List[2]; float After; }
        RWStructuredBuffer<Spark> Out;
        [numthreads(1, 1, 1)] void CSMain() { Out[1].place = float3(List[0], List[1], After); }
    };)",
                                           BufferLayout::DxcDirect3D);
    CHECK(program.reflection().constantBuffers[0].members[1].offset == 20);
    CHECK(program.reflection().resources[0].stride == 12);
    checkValid(program);
    checkCase(program, "uniform.List=(1, 2), uniform.After=3, expect.Out=((0, 0, 0), (1, 2, 3))");
}

TEST_CASE("a matrix of one line lies like a vector in a constant buffer, or is refused") {
    const auto sourceWith = [](const std::string& type) {
        return "cbuffer B { " + type +
               " M; float After; } RWStructuredBuffer<float> Out;"
               "[numthreads(1, 1, 1)] void MainCS() { Out[0] = M[0][2] * After; }";
    };
    const Program program = valueOf(linkPlain(sourceWith("float1x4")));
    CHECK(program.reflection().constantBuffers[0].members[1].offset == 16);
    checkCase(program, "uniform.M=(1, 2, 3, 4), uniform.After=5, expect.Out=(15)");
    CHECK(toText(linkPlain(sourceWith("float1x3")).diagnostics).find("make it a vector") != std::string::npos);
}

TEST_CASE("the position can follow Direct3D's conventions") {
    const Program program = valueOf(linkPlain(R"(
        float4 MainVS(float3 corner : POSITION, out float y : Y) : SV_Position {
            y = corner.y;
            return float4(corner.xy * 4, 0, 4);
        }
        float4 MainPS(float4 at : SV_Position, float y : Y) : SV_Target { return float4(y, at.w, at.xy); })"));
    const std::string where = "size=(1, 2), pixel=(0, 0), Epsilon=1e-5, ExpectedValue=";
    checkCase(program, where + "(-0.5, 0.25, 0.5, 0.5)");
    checkCase(adapted(program, {.invertY = true}), where + "(0.5, 0.25, 0.5, 0.5)");
    checkCase(adapted(program, {.optimisation = Optimisation::Speed, .dxPositionW = true}),
              where + "(-0.5, 4, 0.5, 0.5)");
}

TEST_CASE("a pixel stage reads the same distances from built-ins as from varyings") {
    ShaderLibrary library;
    library.setSource("Test.hlsl", R"(
        struct V { float4 at : SV_Position; float last : SV_ClipDistance1; float2 first : SV_ClipDistance0; float a : A; };
        V MainVS(float3 corner : POSITION) { V v = {corner.xy, 0, 1, 3, 1, 2, 4}; return v; }
        float4 MainPS(V v) : SV_Target { return float4(v.first, v.last, v.a); })");
    for (const bool areBuiltIn : {false, true}) {
        const Program program =
            valueOf(ShaderMixer(library).link(valueOf(library.load("Test.hlsl")), {.builtInDistances = areBuiltIn}));
        checkValid(program);
        checkCase(program, "Epsilon=1e-5, ExpectedValue=(1, 2, 3, 4)");
    }
}

TEST_CASE("a text target refuses what only SPIR-V can say") {
    const Program program = valueOf(linkPlain("float4 MainPS() : SV_Target { return 1; }"));
    CHECK(translate(program, {.target = Target::Msl, .strictFloats = true}).diagnostics.at(0).code == "target-option");
}

}  // namespace
}  // namespace spvmix::test
