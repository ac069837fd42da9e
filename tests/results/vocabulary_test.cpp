// Every modifier, attribute and system value either has its effect or is refused. Each row is linked with and without
// the text between its two `@`.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tests/results/module_text.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

enum class Outcome : uint8_t {
    Adds,         // `detail` is more often in the module or its reflection.
    Removes,      // It is there less often.
    Needed,       // Without the text, the source is refused.
    Refused,      // With the error `detail`.
    Warned,       // With the warning `detail`, as dropping it changes no result.
    SaysNothing,  // It states the default, or has no meaning in HLSL either.
};
using enum Outcome;

struct Row {
    std::string_view text;
    Outcome outcome;
    std::string_view detail;
};

/// The row's text replaces the `$` of `frame`.
void checkRow(std::string_view frame, const Row& row) {
    CAPTURE(std::string(row.text));
    std::string with(frame);
    with.replace(with.find('$'), 1, row.text);
    std::string without = with;
    without.erase(with.find('@'), with.rfind('@') + 1 - with.find('@'));
    std::erase(with, '@');

    const Result<Program> changed = linkText(with);
    const Result<Program> plain = linkText(without);
    if (row.outcome == Refused) {
        requireNoErrors(plain.diagnostics);
        REQUIRE(!changed);
    } else {
        requireNoErrors(changed.diagnostics);
        REQUIRE(bool(plain) == (row.outcome != Needed));
    }
    if (row.outcome == Refused || row.outcome == Warned) {
        REQUIRE(!changed.diagnostics.empty());
        CHECK(changed.diagnostics[0].code == row.detail);
        CHECK(changed.diagnostics[0].location.line != 0);
    }
    if (row.outcome == Adds) CHECK(countOf(textOf(*changed), row.detail) > countOf(textOf(*plain), row.detail));
    if (row.outcome == Removes) CHECK(countOf(textOf(*changed), row.detail) < countOf(textOf(*plain), row.detail));
    if (row.outcome == SaysNothing) CHECK(std::ranges::equal(changed->words(), plain->words()));
}

constexpr std::string_view kDeclaration = "invalid-declaration";
constexpr std::string_view kAttribute = "invalid-attribute";
constexpr std::string_view kIgnored = "ignored-attribute";

constexpr std::string_view kGraphics = R"(
    shader Part { float4 Get() { return 3; } }
    shader Base {
        stream float4 At : SV_Position; stream float4 Colour : SV_Target0; float4 U; int N;
        float4 Get() { return 0; } void Move() {}
        void VSMain() { streams.At = U; Move(); } void PSMain() { streams.Colour = Get(); } }
    #define GET(value) override float4 Get() { return value; }
    #define RUN(code) override float4 Get() { float4 r = U; code; return r; }
    #define MOVE(code) override void Move() { code; }
    shader Test : Base { $ })";

constexpr std::string_view kCompute = R"(shader Test {
    RWStructuredBuffer<uint> Out; $ [numthreads(1, 1, 1)] void CSMain() { Out[0] = Get(); } })";

TEST_CASE("modifiers") {
    constexpr auto kRows = std::to_array<Row>({
        {"@static@ float V = 2; GET(V)", Removes, "Test.V"},
        {"@const@ float V = 2; GET(V)", Removes, "Test.V"},
        {"@uniform@ const float V = 2; GET(V)", Adds, "Test.V"},
        {"@groupshared@ float V; GET(V)", Refused, "wrong-stage"},
        {"void F(@out@ float4 x) { x = 1; } RUN(F(r))", Adds, "OpTypePointer Function"},
        {"void F(@inout@ float4 x) { x += 1; } RUN(F(r))", Adds, "OpTypePointer Function"},
        {"float4 F(@in@ float4 x) { return x; } GET(F(U))", SaysNothing},
        {"@row_major@ float2x4 V; GET(V[0])", Adds, "ColMajor"},
        {"@column_major@ float2x4 V; GET(V[0])", SaysNothing},
        {"RUN(@precise@ float4 p = r * r; r = p)", Adds, "NoContraction"},
        {"@precise@ stream float4 V : SV_Position;", Adds, "Invariant"},
        {"@globallycoherent@ RWStructuredBuffer<float> V; GET(V[0])", Adds, "Coherent"},
        {"@globallycoherent@ RWTexture1D<float> V[2]; GET(V[0][0])", Adds, "Coherent"},
        {"RWBuffer<float> V; float F(@globallycoherent@ RWBuffer<float> b) { return b[0]; } GET(F(V))", Refused,
         "type-mismatch"},
        {"@globallycoherent@ RWBuffer<float> V; float F(globallycoherent RWBuffer<float> b) { return b[0]; } GET(F(V))",
         Needed},
        {"@nointerpolation@ stream float4 V : COLOR; GET(streams.V)", Adds, "Flat"},
        {"@linear@ stream float4 V : COLOR; GET(streams.V)", SaysNothing},
        {"@centroid@ stream float4 V : COLOR; GET(streams.V)", Adds, "Centroid"},
        {"@noperspective@ stream float4 V : COLOR; GET(streams.V)", Adds, "NoPerspective"},
        {"@sample@ stream float4 V : COLOR; GET(streams.V)", Adds, " Sample\n"},
        {"@sample@ stream float4 V : SV_Position; GET(streams.V)", Adds, " Sample\n"},
        {"@centroid@ stream float4 V : SV_Position; GET(streams.V)", Adds, "Centroid"},
        {"@stream@ float4 V : COLOR; GET(streams.V)", Needed},
        {"@patchstream@ float4 V : COLOR; GET(streams.V)", Needed},
        {"@compose@ Part V; GET(V.Get())", SaysNothing},
        {"@override@ float4 Get() { return 5; }", Adds, "Test.Get"},
        {"@abstract@ float4 F() { return 1; }", Refused, kDeclaration},
        {"@extern shared volatile@ float V; GET(V)", SaysNothing},
        {"@inline export virtual internal public partial@ float F() { return 1; } GET(F())", SaysNothing},

        {"@in@ float V;", Refused, kDeclaration},
        {"RUN(@out@ float v = 1)", Refused, kDeclaration},
        {"@uniform@ stream float V;", Refused, kDeclaration},
        {"@groupshared@ stream float V;", Refused, kDeclaration},
        {"struct S { @groupshared@ float v; };", Refused, kDeclaration},
        {"void F(@stream@ float v) {}", Refused, kDeclaration},
        {"@precise@ typedef float V;", Refused, kDeclaration},
        {"@globallycoherent@ Texture2D V;", Refused, kDeclaration},
        {"@globallycoherent@ float V;", Refused, kDeclaration},
        {"@nointerpolation@ float V;", Refused, kDeclaration},
        {"RUN(@sample@ float v = 1)", Refused, kDeclaration},
        {"@triangle@ float V[3];", Refused, kDeclaration},
        {"@override@ float V;", Refused, kDeclaration},
        {"@abstract@ float V;", Refused, kDeclaration},
        {"@compose@ void F() {}", Refused, kDeclaration},
    });
    for (const Row& row : kRows) checkRow(kGraphics, row);
    checkRow(kCompute, {"@groupshared@ uint V; uint Get() { return V; }", Adds, "Workgroup"});

    constexpr std::string_view kSlots = R"(
        shader Base { stage float4 Get() { return 1; } } shader Part : Base { $ }
        shader Test : Base { compose Part A; compose Part B; stream float4 Colour : SV_Target0;
            void PSMain() { streams.Colour = Get() + A.V + B.V; } })";
    checkRow(kSlots, {"@stage@ float V;", Removes, "Part.V.A"});
    checkRow(kSlots, {"float V; @clone@ stage override float4 Get() { return base.Get() * 2; }", Adds, "Part.Get"});
}

TEST_CASE("attributes") {
    constexpr auto kRows = std::to_array<Row>({
        {R"(@[Link("Other.Key")]@ float V; GET(V))", Adds, "Other.Key"},
        {"@[Color]@ float4 V; GET(V)", Adds, "\"colour\""},
        {"@[Color]@ RWStructuredBuffer<float4> V; GET(V[0])", Adds, "\"Color\""},
        {"@[Range(0, 1)]@ float V; GET(V)", Adds, "\"Range\""},
        {"@[[vk::binding(7, 2)]]@ Buffer<float> V; GET(V[0])", Adds, "Binding 7"},
        {"@[[vk::binding(7, 2)]]@ cbuffer B { float V; } GET(V)", Adds, "DescriptorSet 2"},
        {"Buffer<float> V @: register(t7)@; GET(V[0])", Adds, "Binding 7"},
        {"cbuffer B { float V @: packoffset(c2)@; } GET(V)", Adds, "Offset 32"},
        {"@[[vk::push_constant]]@ cbuffer B { float V; } GET(V)", Adds, "PushConstant"},
        {R"(@[[vk::image_format("r16f")]]@ RWBuffer<float> V; GET(V[0]))", Adds, "R16f"},
        {R"(@[[vk::builtin("PointSize")]]@ stream float V; MOVE(streams.V = 4))", Adds, "BuiltIn PointSize"},
        {"@[earlydepthstencil]@ override void PSMain() {}", Adds, "EarlyFragmentTests"},
        {"RUN(@[unroll]@ for (int i = 0; i < 3; ++i) r *= r)", Adds, " Unroll"},
        {"RUN(@[loop]@ for (int i = 0; i < 3; ++i) r *= r)", Adds, "DontUnroll"},
        {"RUN(@[fastopt]@ for (int i = 0; i < 3; ++i) r *= r)", Adds, "DontUnroll"},
        {"RUN(@[allow_uav_condition]@ for (int i = 0; i < 3; ++i) r *= r)", SaysNothing},
        {"RUN(@[flatten]@ if (N > 0) r *= r)", Adds, " Flatten"},
        {"RUN(@[branch]@ if (N > 0) r *= r)", Adds, "DontFlatten"},
        {"RUN(@[forcecase]@ switch (N) { case 1: r *= r; })", Adds, "DontFlatten"},
        {"RUN(@[call]@ switch (N) { case 1: r *= r; })", Adds, "DontFlatten"},

        {"@[[vk::constant_id(3)]]@ const int V = 2; GET(V)", Adds, "SpecId 3"},
        {R"(@[[vk::builtin("DeviceIndex")]]@ stream uint V : DRAW;)", Refused, kAttribute},
        {"@[[vk::index(1)]]@ stream float4 V : SV_Target1;", Refused, kAttribute},
        {"@[[vk::location(5)]]@ stream float4 V : COLOR;", Refused, kAttribute},
        {"void F(@[[vk::location(5)]]@ float4 v : COLOR) {}", Refused, kAttribute},
        {"cbuffer B { @[[vk::offset(32)]]@ float V; } GET(V)", Adds, "Offset 32"},
        {"struct S { @[[vk::offset(32)]]@ float v; }; S V; GET(V.v)", Adds, "Offset 32"},
        {"@[[vk::combinedImageSampler]]@ Buffer<float> V;", Refused, kAttribute},
        {"@[[vk::counter_binding(7)]]@ RWStructuredBuffer<int> V; GET(V.IncrementCounter())", Adds, "Binding 7"},
        {"@[[vk::input_attachment_index(0)]]@ Texture2D V;", Refused, kAttribute},
        {"@[[vk::post_depth_coverage]]@ override void PSMain() {}", Refused, kAttribute},
        {"@[[vk::binding(1)]]@ float V;", Refused, kAttribute},
        {"@[[vk::binding(1)]]@ stream float V;", Refused, kAttribute},
        {"@[[vk::binding(1)]]@ rgroup G { Texture2D V; }", Refused, kAttribute},
        {"@[[vk::push_constant]]@ float V;", Refused, kAttribute},
        {R"(RUN(@[[vk::image_format("r8")]]@ float v = 1))", Refused, kAttribute},
        {R"(@[StreamOutput(Entry = "SV_Position")]@ void F() {})", Refused, kAttribute},
        {"@[clipplanes(U)]@ void F() {}", Refused, kAttribute},
        {"@[WaveSize(32)]@ void F() {}", Refused, kAttribute},
        {"@[WaveOpsIncludeHelperLanes]@ void F() {}", Refused, kAttribute},
        {"@[numthreads(1, 1, 1)]@ override void PSMain() {}", Refused, kAttribute},
        {"@[earlydepthstencil]@ override void VSMain() {}", Refused, kAttribute},

        {R"(@[Link("Other.Key")]@ stream float V;)", Warned, kIgnored},
        {"@[Color]@ static const float4 V = 1;", Warned, kIgnored},
        {"RUN(@[unroll]@ if (N > 0) r *= r)", Warned, kIgnored},
        {"RUN(@[branch]@ for (int i = 0; i < 3; ++i) r *= r)", Warned, kIgnored},
    });
    for (const Row& row : kRows) checkRow(kGraphics, row);
}

TEST_CASE("the attributes and modifiers of the geometry and tessellation stages") {
    constexpr auto kGeometryRows = std::to_array<Row>({
        {"@[maxvertexcount(3)]@ void GSMain(point Input i[1], inout PointStream<Output> o) {}", Needed},
        {"@[instance(2)]@ GS(point, 1)", Adds, "Invocations 2"},
        {"GS(@point@, 1)", Needed},
        {"GS(@line@, 2)", Needed},
        {"GS(@lineadj@, 4)", Needed},
        {"GS(@triangle@, 3)", Needed},
        {"GS(@triangleadj@, 6)", Needed},
    });
    const std::string geometry = fmt::format(
        "#define GS(primitive, n) [maxvertexcount(1)] void GSMain(primitive Input i[n], inout PointStream<Output> o) "
        "{{ streams = i[0]; o.Append(streams); }}\n{}",
        kGraphics);
    for (const Row& row : kGeometryRows) checkRow(geometry, row);

    std::string hull(kGraphics);
    hull.replace(hull.find('$'), 1, R"($ void HSMain(InputPatch<Input, 3> i, out Output o) { o = i[0]; }
        void Factors(InputPatch<Input, 3> i, out Constants c) {}
        void DSMain(OutputPatch<Input, 3> i, out Output o) { o = i[0]; })");
    constexpr std::array<std::string_view, 5> kNeeded{R"([domain("tri")])", R"([partitioning("integer")])",
                                                      R"([outputtopology("triangle_cw")])", "[outputcontrolpoints(3)]",
                                                      R"([patchconstantfunc("Factors")])"};
    std::string all;
    for (const std::string_view attribute : kNeeded) all += attribute;
    for (const std::string_view attribute : kNeeded) {
        std::string text = all;
        text.replace(text.find(attribute), attribute.size(), fmt::format("@{}@", attribute));
        checkRow(hull, {text, Needed});
    }
    // It is the shader's promise to the driver, and limits nothing.
    checkRow(hull, {all + "@[maxtessfactor(8)]@", SaysNothing});
}

TEST_CASE("the modifiers and attributes of a plain HLSL file") {
    constexpr auto kRows = std::to_array<Row>({
        {"@precise@ float4 MainVS(float4 p : P) : SV_Position { return p * p; }", Adds, "Invariant"},
        {"void MainVS(float4 p : P, @precise@ out float4 q : SV_Position) { q = p * p; }", Adds, "NoContraction"},
        {"struct V { @precise@ float4 p : SV_Position; }; V MainVS(float4 p : P) { V v = {p}; return v; }", Adds,
         "Invariant"},
        {"float4 MainPS(@sample@ float4 p : SV_Position) : SV_Target { return p; }", Adds, "sampleRateShading"},
        {"float4 MainPS(@[[vk::location(5)]]@ float4 p : P) : SV_Target { return p; }", Adds, "Location 5"},
        {R"(struct V { float4 p : SV_Position; @[[vk::builtin("PointSize")]]@ float size : PSIZE; };
            V MainVS() { return (V)2; } float4 MainPS(V v) : SV_Target { return v.size; })",
         Adds, "BuiltIn PointSize"},
        {"RWBuffer<@unorm@ float4> B; float4 MainPS() : SV_Target { return B[0]; }", Adds, "Rgba8\n"},
        {"RWBuffer<@snorm@ float4> B; float4 MainPS() : SV_Target { return B[0]; }", Adds, "Rgba8Snorm"},
        {"@[[vk::location(1)]]@ float U; float4 MainPS() : SV_Target { return U; }", Refused, kAttribute},
        {R"(float4 MainPS(@[[vk::builtin("HelperInvocation")]]@ bool b : B) : SV_Target { return b; })", Refused,
         kAttribute},
        {"float4 MainPS() : SV_Target { @[[vk::constant_id(0)]]@ const int k = 1; return k; }", Refused, kAttribute},
    });
    for (const Row& row : kRows) checkRow("$", row);
}

struct SystemValueRow {
    std::string_view declaration;
    std::string_view stage;
    bool isWritten;
    std::string_view expected;  // Empty if it is refused.
};

TEST_CASE("system values") {
    constexpr auto kRows = std::to_array<SystemValueRow>({
        {"float4 V : SV_Position", "VS", true, "BuiltIn Position"},
        {"float4 V : SV_Position", "PS", false, "BuiltIn FragCoord"},
        {"float V : SV_PointSize", "VS", true, "BuiltIn PointSize"},
        {"float V : SV_PointSize", "GS", true, "Capability GeometryPointSize"},
        {"float V : SV_PointSize", "DS", true, "Capability TessellationPointSize"},
        {"float V : SV_ClipDistance", "VS", true, "BuiltIn ClipDistance"},
        {"float V : SV_CullDistance", "VS", true, "BuiltIn CullDistance"},
        {"uint V : SV_RenderTargetArrayIndex", "VS", true, "BuiltIn Layer"},
        {"uint V : SV_ViewportArrayIndex", "GS", true, "BuiltIn ViewportIndex"},
        {"float4 V : SV_Target3", "PS", true, "Location 3"},
        {"float V : SV_Depth", "PS", true, "DepthReplacing"},
        {"float V : SV_DepthGreater", "PS", true, "DepthGreater"},
        {"float V : SV_DepthGreaterEqual", "PS", true, "DepthGreater"},
        {"float V : SV_DepthLess", "PS", true, "DepthLess"},
        {"float V : SV_DepthLessEqual", "PS", true, "DepthLess"},
        {"uint V : SV_StencilRef", "PS", true, "BuiltIn FragStencilRefEXT"},
        {"uint V : SV_Coverage", "PS", true, "BuiltIn SampleMask"},
        {"uint V : SV_Coverage", "PS", false, "BuiltIn SampleMask"},
        {"bool V : SV_IsFrontFace", "PS", false, "BuiltIn FrontFacing"},
        {"bool V : VFACE", "PS", false, "BuiltIn FrontFacing"},
        {"uint V : SV_SampleIndex", "PS", false, "BuiltIn SampleId"},
        {"uint V : SV_VertexID", "VS", false, "BuiltIn VertexIndex"},
        {"uint V : SV_InstanceID", "VS", false, "BuiltIn InstanceIndex"},
        {"uint V : SV_PrimitiveID", "PS", false, "BuiltIn PrimitiveId"},
        {"uint V : SV_GSInstanceID", "GS", false, "BuiltIn InvocationId"},
        {"float V : SV_TessFactor", "DS", false, "BuiltIn TessLevelOuter"},
        {"float V : SV_InsideTessFactor", "DS", false, "BuiltIn TessLevelInner"},
        {"float3 V : SV_DomainLocation", "DS", false, "BuiltIn TessCoord"},
        {"uint V : SV_OutputControlPointID", "HS", false, "BuiltIn InvocationId"},
        {"uint3 V : SV_GroupID", "CS", false, "BuiltIn WorkgroupId"},
        {"uint3 V : SV_GroupThreadID", "CS", false, "BuiltIn LocalInvocationId"},
        {"uint3 V : SV_DispatchThreadID", "CS", false, "BuiltIn GlobalInvocationId"},
        {"uint V : SV_GroupIndex", "CS", false, "BuiltIn LocalInvocationIndex"},
        {"uint V : SV_WaveLaneIndex", "CS", false, "BuiltIn SubgroupLocalInvocationId"},
        {"uint V : SV_WaveLaneCount", "CS", false, "BuiltIn SubgroupSize"},

        {"uint V : SV_GroupIndex", "PS", false},
        {"uint V : SV_SampleIndex", "VS", false},
        {"float2 V : SV_PointSize", "VS", true},
        {"uint V : SV_InnerCoverage", "PS", false},
        {"float3 V : SV_Barycentrics", "PS", false, "BuiltIn BaryCoordKHR"},
        {"uint V : SV_ViewID", "VS", false, "BuiltIn ViewIndex"},
        {"int V : SV_StartVertexLocation", "VS", false, "BuiltIn BaseVertex"},
        {"uint V : SV_DrawIndex", "VS", false, "BuiltIn DrawIndex"},
        {"uint V : SV_ShadingRate", "VS", true, "BuiltIn PrimitiveShadingRateKHR"},
    });
    for (const SystemValueRow& row : kRows) {
        CAPTURE(std::string(row.declaration));
        const std::string_view stage = row.stage;
        std::string source = "shader Test { stream float4 At : SV_Position; RWStructuredBuffer<float> Out;\n";
        source += fmt::format("stream {}; void Use() {{ {}; }}\n", row.declaration,
                              row.isWritten ? "streams.V = 1" : "Out[0] = streams.V.x");
        const auto addEntry = [&](std::string_view attributes, std::string_view name, std::string_view parameters,
                                  std::string_view last) {
            source += fmt::format("{} void {}Main({}) {{ {} {} }}\n", attributes, name, parameters,
                                  name == stage ? "Use();" : "", last);
        };
        if (stage == "CS") {
            addEntry("[numthreads(1, 1, 1)]", "CS", "", "");
        } else {
            addEntry("", "VS", "", "streams.At = 1;");
            addEntry("", "PS", "", "");
        }
        if (stage == "GS")
            addEntry("[maxvertexcount(1)]", "GS", "point Input i[1], inout PointStream<Output> o",
                     "o.Append(streams);");
        if (stage == "HS" || stage == "DS") {
            source += "void Factors(out Constants c) {}\n";
            addEntry(
                R"([domain("isoline")] [partitioning("integer")] [outputcontrolpoints(1)] [patchconstantfunc("Factors")])",
                "HS", "", "");
            addEntry("", "DS", "", "streams.At = 1;");
        }
        const Result<Program> program = linkText(source + "}");
        REQUIRE(bool(program) == !row.expected.empty());
        if (program) CHECK(countOf(textOf(*program), row.expected) != 0);
    }
}

}  // namespace
}  // namespace spvmix::test
