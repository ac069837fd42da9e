// What case files cannot show about plain HLSL: entry points, bindings, and stages that are linked apart.
#include <doctest/doctest.h>
#include <spvmix/hlsl.h>
#include <spvmix/shader_library.h>
#include <spvmix/validate.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

using Numbers = std::map<std::string, uint32_t>;

class HlslFile {
public:
    explicit HlslFile(std::string_view source, std::string path = "Test.hlsl") : path_(std::move(path)) {
        library.setSource(path_, source);
    }

    Composition load(const HlslOptions& options = {}) {
        return valueOf(library.load(path_, {.macros = options.toMacros()}));
    }

    Result<Program> link(std::optional<Stage> stage = {}, const HlslOptions& options = {}) {
        Result<Program> program = mixer.link(load(options), {.onlyStage = stage});
        if (program) checkValid(*program);
        return program;
    }

    ShaderLibrary library;
    ShaderMixer mixer{library};

private:
    std::string path_;
};

/// Of the variables whose names start with `prefix`, read from the module itself.
Numbers locations(const Program& program, const std::string& prefix) {
    Numbers found;
    std::istringstream text(disassemble(program.words()));
    for (std::string word, id, decoration; text >> word;) {
        if (word != "OpDecorate" || !(text >> id >> decoration) || decoration != "Location") continue;
        if (id.starts_with('%' + prefix)) text >> found[id.substr(1 + prefix.size())];
    }
    return found;
}

/// The set times 1000, plus the binding.
Numbers bindings(const Program& program) {
    Numbers found;
    for (const ConstantBuffer& buffer : program.reflection().constantBuffers) {
        found[std::string(buffer.name)] = buffer.set * 1000 + buffer.binding;
    }
    for (const Resource& resource : program.reflection().resources) {
        found[std::string(resource.key)] = resource.set * 1000 + resource.binding;
    }
    return found;
}

std::string entryNames(const Result<Program>& program) {
    if (!program) return program.diagnostics.front().code;
    std::string names;
    for (const EntryPoint& entry : program->reflection().entryPoints) names.append(entry.name).append(" ");
    return names;
}

TEST_CASE("stages that are linked apart agree on locations") {
    const std::string vertex = R"(
        struct Varyings { float4 p : SV_Position; float3x3 basis : BASIS; float4 unused : A; float4 uv : TEXCOORD; };
        Varyings MainVS(float4 unused : COLOR, uint id : SV_VertexID, [[vk::location(1)]] float2 b : B, float4 p : P) {
            Varyings result = (Varyings)0;
            result.p = p;
            return result;
        })";
    const std::string pixel = "float4 MainPS(float2 uv : TEXCOORD0, float3x3 m : Basis) : SV_Target { return uv.x; }";

    HlslFile both(vertex + pixel);
    const Program alone = valueOf(both.link(Stage::Vertex));
    CHECK(locations(alone, "in_") == Numbers{{"COLOR0", 0}, {"B0", 1}, {"P0", 2}});
    CHECK(locations(alone, "out_") == Numbers{{"BASIS0", 0}, {"A0", 3}, {"TEXCOORD0", 4}});
    CHECK(locations(valueOf(both.link(Stage::Fragment)), "in_") == Numbers{{"BASIS0", 0}, {"TEXCOORD0", 4}});
    CHECK(valueOf(both.link()).reflection().entryPoints[0].hash == alone.reflection().entryPoints[0].hash);
    CHECK(both.library.statistics().compiles == 1);

    CHECK(locations(valueOf(HlslFile(pixel).link()), "in_") == Numbers{{"TEXCOORD0", 0}, {"BASIS0", 1}});

    const Result<Program> foreign =
        HlslFile(vertex + "float4 MainPS(float x : X, float4 uv : TEXCOORD) : SV_Target { return x; }")
            .link(Stage::Fragment);
    REQUIRE(foreign.diagnostics.size() == 1);
    CHECK(foreign.diagnostics[0].code == "stage-mismatch");
    CHECK(locations(valueOf(foreign), "in_") == Numbers{{"X0", 0}, {"TEXCOORD0", 1}});
}

TEST_CASE("a 'c' register places a loose uniform, and a register of the wrong class is refused") {
    HlslFile placed(R"(
float Free;
float Late : register(c2);
float Early : register(c0);
float4 MainPS() : SV_Target { return Early + Late + Free; })");
    const Program program = valueOf(placed.link());
    Numbers offsets;
    for (const BufferMember& member : program.reflection().constantBuffers[0].members)
        offsets[std::string(member.key)] = member.offset;
    CHECK(offsets == Numbers{{"Early", 0}, {"Late", 32}, {"Free", 36}});

    HlslFile wrong("Texture2D Source : register(u0);\nfloat4 MainPS() : SV_Target { return 1; }");
    const Result<Program> refused = wrong.link();
    REQUIRE(!refused);
    CHECK(refused.diagnostics[0].message == "this needs a 't' register, not 'u0'");
}

TEST_CASE("bindings follow registers and shifts, whatever the stage") {
    HlslFile file(R"(
        Texture2D Heights;
        Texture2D Albedo : register(t1);
        Texture2D Alias : register(t1);
        Texture2D Detail;
        SamplerState Smooth : register(s2);
        RWStructuredBuffer<uint> Hits : register(u3, space2);
        [[vk::binding(7, 1)]] Texture2D Fixed : register(t0);
        cbuffer Camera : register(b4) { float4 Eye; };
        float4 Lift, Tint;
        float4 MainVS() : SV_Position { return Heights.Load(0) + Eye + Lift; }
        float4 MainPS() : SV_Target {
            Hits[Hits.IncrementCounter()] = 1;
            return Albedo.Sample(Smooth, 0) + Detail.Load(0) + Fixed.Load(0) + Tint;
        })");
    CHECK(bindings(valueOf(file.link(Stage::Vertex))) == Numbers{{"Heights", 0}, {"$Globals", 3}, {"Camera", 260}});
    const Program pixel = valueOf(file.link(Stage::Fragment));
    CHECK(bindings(pixel) == Numbers{{"Albedo", 1},
                                     {"Detail", 2},
                                     {"$Globals", 3},
                                     {"Smooth", 130},
                                     {"Fixed", 1007},
                                     {"Hits", 2387},
                                     {"Hits.Counter", 2000}});
    const BufferMember& tint = pixel.reflection().constantBuffers[0].members.back();
    CHECK(tint.key == "Tint");
    CHECK(tint.offset == 16);

    Numbers shifted = bindings(valueOf(file.link({}, {.shiftT = 10, .shiftS = 20, .shiftB = 30, .shiftU = 40})));
    CHECK(std::vector{shifted["Albedo"], shifted["Smooth"], shifted["Camera"], shifted["Hits"], shifted["Fixed"]} ==
          std::vector<uint32_t>{11, 22, 34, 2043, 1007});
    CHECK(entryNames(file.link({}, {.shiftT = 3, .shiftB = 0})) == "binding-conflict");
}

TEST_CASE("entry points are found by name, or by request") {
    HlslFile file(R"(
        float4 MainVS(float3 p : POSITION) : SV_Position { return float4(p.xy, 0, 1); }
        float4 MainPS() : SV_Target { return 1; }
        float4 PSMain() : SV_Target { return 2; }
        float4 Place() : SV_Position { return 0; }
        void Depthless() {}
        [numthreads(2, 3, 4)] void Work() {})");
    const auto namesWith = [&](std::vector<std::string> entries) {
        return entryNames(file.link({}, {.entries = std::move(entries)}));
    };
    CHECK(namesWith({}) == "MainVS MainPS ");
    CHECK(namesWith({"Place", "ps=Depthless"}) == "Place Depthless ");
    CHECK(namesWith({"Work"}) == "Work ");
    CHECK(namesWith({"Depthless"}) == "invalid-entry");
    CHECK(namesWith({"xs=Place"}) == "invalid-entry");
    CHECK(namesWith({"Missing"}) == "invalid-entry");
    CHECK(namesWith({"MainPS", "PSMain"}) == "invalid-entry");
    CHECK(entryNames(file.link(Stage::Compute)) == "entry-points");
    CHECK(draw(valueOf(file.link()))[0] == 1);
    CHECK(draw(valueOf(file.link({}, {.entries = {"PSMain"}})))[0] == 2);
    CHECK(valueOf(file.mixer.stagesOf(file.load())) == (maskOf(Stage::Vertex) | maskOf(Stage::Fragment)));
    CHECK(valueOf(file.mixer.stagesOf(file.load({.entries = {"Work"}}))) == maskOf(Stage::Compute));
}

TEST_CASE("a file stands apart from mixins, from its namesakes and from its path") {
    const std::string source = "static float k = K; float4 MainPS() : SV_Target { return k; }";
    HlslFile file("#define K 1\n" + source, "one/Test.hlsl");
    file.library.setSource("two/Test.hlsl", "#define K 2\n" + source);
    file.library.setSource("Other.sdsl", "shader Other { stream float4 C : SV_Target; void PSMain() {} }");
    const Composition one = file.load();
    const Composition two = valueOf(file.library.load("two/Test.hlsl"));
    CHECK(draw(valueOf(file.mixer.link(one, {.supplyVertexStage = true})))[0] == 1);
    CHECK(draw(valueOf(file.mixer.link(two, {.supplyVertexStage = true})))[0] == 2);

    const Program moved = valueOf(HlslFile("#define K 1\n" + source, "Moved.hlsl").link());
    const Program original = valueOf(file.link());
    CHECK(std::equal(moved.words().begin(), moved.words().end(), original.words().begin(), original.words().end()));

    CHECK(entryNames(file.mixer.link(Composition(one).mix("Other"))) == "entry-points");
    CHECK(entryNames(file.mixer.link("Other", {.onlyStage = Stage::Fragment})) == "entry-points");
}

TEST_CASE("the sample material links with each switch") {
    ShaderLibrary library;
    const ShaderMixer mixer(library);
    const Composition plain = valueOf(library.load(SPVMIX_SOURCE_DIR "/samples/hlsl/Material.hlsl"));
    Composition all = plain;
    for (const char* name : {"SKINNED", "VERTEX_COLOUR", "NORMAL_MAP", "ALPHA_TEST", "EMISSIVE", "OCCLUSION_MAP",
                             "SHADOWS", "POINT_LIGHTS", "REFLECTIONS", "FOG"}) {
        const size_t sizeBefore = valueOf(mixer.link(all)).words().size();
        const Program program = valueOf(mixer.link(all.define(name)));
        checkValid(program);
        CHECK(program.words().size() > sizeBefore);
    }
}

}  // namespace
TEST_CASE("structured buffers and push constants lie where DXC puts them") {
    const auto offsets = [](const ValueType& type) {
        std::string text;
        for (const StructField& field : type.fields()) text += std::to_string(field.offset) + " ";
        return text;
    };
    struct Row {
        const char* fields;
        const char* offsets;
        uint32_t stride;
    };
    for (const Row& row : {
             Row{"float a; float3 b;", "0 4 ", 16},
             Row{"float a; float2 b; float2 c; float3 d;", "0 4 16 32 ", 48},
             Row{"float a; Pair b; uint c[2];", "0 4 12 ", 20},
             Row{"float a; float2 b; float c; float d;", "0 4 12 16 ", 24},
             Row{"float a; float3 b; Three c; float2x3 d; row_major float2x3 e; int f[3]; float2 g[2];",
                 "0 4 16 32 64 96 112 ", 128},
             Row{"float a; float3x1 b; float2 c; float1x3 d; float e;", "0 4 16 32 44 ", 48},
             Row{"float a; double b; double2 c; float d;", "0 8 16 32 ", 48},
         }) {
        const std::string fields = row.fields;
        INFO(fields);
        HlslFile file("struct Pair { uint a, b; }; struct Three { float3 f; }; struct T { " + fields + " };" +
                      "[[vk::push_constant]] T push; RWStructuredBuffer<T> Out;"
                      "[numthreads(1, 1, 1)] void MainCS() { Out[0] = push; }");
        const Program program = valueOf(file.link());
        CHECK(offsets(program.reflection().resources[0].element) == row.offsets);
        CHECK(program.reflection().resources[0].stride == row.stride);
        CHECK(offsets(program.reflection().pushConstants->members[0].type) == row.offsets);
    }
    const Program mixin = link(
        "shader Test { struct T { float a; float3 b; }; RWStructuredBuffer<T> Out;"
        "[numthreads(1, 1, 1)] void CSMain() { Out[0].a = 1; } };");
    CHECK(offsets(mixin.reflection().resources[0].element) == "0 16 ");

    ShaderLibrary forGlsl({.layout = BufferLayout::Std140});
    forGlsl.setSource("Test.hlsl",
                      "struct T { float a; float3 b; }; RWStructuredBuffer<T> Out;"
                      "[numthreads(1, 1, 1)] void MainCS() { Out[0].a = 1; }");
    const Program unpacked = valueOf(ShaderMixer(forGlsl).link(valueOf(forGlsl.load("Test.hlsl"))));
    CHECK(offsets(unpacked.reflection().resources[0].element) == "0 16 ");
}

TEST_CASE("plain HLSL's packed buffers survive a fragment file") {
    const std::string source =
        "struct T { float a; float3 b; uint c[2]; }; [[vk::push_constant]] T push;"
        "RWStructuredBuffer<T> Out; [numthreads(1, 1, 1)] void MainCS() { Out[0] = push; }";
    const Program direct = valueOf(HlslFile(source).link());
    const TemporaryFolder cache;
    for (const size_t compiles : {1, 0}) {
        ShaderLibrary library({.cacheFolder = cache.path()});
        library.setSource("Test.hlsl", source);
        const Program cached = valueOf(ShaderMixer(library).link(valueOf(library.load("Test.hlsl"))));
        CHECK(library.statistics().compiles == compiles);
        CHECK(std::ranges::equal(cached.words(), direct.words()));
    }
}

TEST_CASE("a hull stage and a domain stage that are compiled apart agree on their locations") {
    constexpr std::string_view kTypes = R"(
        struct Point { float4 at : SV_Position; float2 uv : UV; float3 normal : NORMAL; };
        struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float size : SIZE; };)";
    HlslFile hull(std::string(kTypes) + R"(
        Patch Constants() { return (Patch)1; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_ccw")] [outputcontrolpoints(3)]
        [patchconstantfunc("Constants")]
        Point Main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; })");
    HlslFile domain(std::string(kTypes) + R"(
        [domain("tri")] float4 Main(Patch patch, OutputPatch<Point, 3> points) : SV_Position { return points[0].at; })");
    const Program first = valueOf(hull.link({}, {.entries = {"Main"}}));
    const Program second = valueOf(domain.link({}, {.entries = {"Main"}}));
    CHECK(locations(first, "in_vertex_") == Numbers{{"UV0", 0}, {"NORMAL0", 1}});
    CHECK(locations(first, "out_") == Numbers{{"NORMAL0", 0}, {"SIZE0", 1}, {"UV0", 2}});
    CHECK(locations(second, "in_") == Numbers{{"vertex_NORMAL0", 0}, {"SIZE0", 1}, {"vertex_UV0", 2}});
    CHECK(disassemble(first.words()).find("VertexOrderCcw") != std::string::npos);
}

TEST_CASE("a library has every function with a 'shader' attribute, in the order of the file") {
    HlslFile file(R"(
        struct Payload { float value; };
        RWBuffer<float> Out; float Near;
        [shader("miss")] void First(inout Payload payload) { payload.value = Near; }
        [shader("miss")] void Second(inout Payload payload) { payload.value = 2; }
        [shader("anyhit")] void Stop(inout Payload payload, Payload hit) { AcceptHitAndEndSearch(); }
        [shader("compute")] [numthreads(1, 1, 1)] void Clear() { Out[0] = 0; })");
    HlslOptions options;
    options.profile = "lib_6_6";
    const Program program = valueOf(file.link({}, options));
    std::string names;
    for (const EntryPoint& entry : program.reflection().entryPoints) names.append(entry.name).append(" ");
    CHECK(names == "Clear Stop First Second ");
    CHECK(program.reflection().constantBuffers[0].stages == maskOf(Stage::Miss));
}

// Lavapipe crashes on 'SV_CullPrimitive', so no case file draws with it.
TEST_CASE("a mesh stage can cull a primitive and choose its layer") {
    HlslFile file(R"(
        struct Corner { float4 at : SV_Position; };
        struct Face { bool isCulled : SV_CullPrimitive; uint layer : SV_RenderTargetArrayIndex; };
        [numthreads(1, 1, 1)] [outputtopology("line")]
        void Main(out vertices Corner corners[2], out indices uint2 ends[1], out primitives Face faces[1]) {
            SetMeshOutputCounts(2, 1);
            faces[0].isCulled = true;
        })");
    const std::string text = disassemble(valueOf(file.link({}, {.entries = {"Main"}})).words());
    for (const char* part : {"CullPrimitiveEXT", "BuiltIn Layer", "PrimitiveLineIndicesEXT", "PerPrimitive"})
        CHECK_MESSAGE(text.find(part) != std::string::npos, part);
}

}  // namespace spvmix::test
