// What hosts see of the mesh and ray-tracing stages, and what no device here can run.
#include <doctest/doctest.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/shader_library.h>
#include <spvmix/validate.h>

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

std::vector<std::string> entryNamesOf(const Program& program) {
    std::vector<std::string> names;
    for (const EntryPoint& entry : program.reflection().entryPoints) names.emplace_back(entry.name);
    return names;
}

bool listsFeature(const Program& program, std::string_view feature) {
    const auto features = program.reflection().features;
    return std::find(features.begin(), features.end(), feature) != features.end();
}

/// Counts the `OpDecorate` instructions that have this decoration, and this first operand if one is given.
int countDecorations(const Program& program, uint32_t decoration, std::optional<uint32_t> operand = {}) {
    const auto words = program.words();
    int count = 0;
    for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
        if ((words[at] & 0xFFFF) == spv::OpDecorate && words[at + 2] == decoration &&
            (!operand || words[at + 3] == operand))
            ++count;
    }
    return count;
}

TEST_CASE("each node has its own hit shader, named like a key, and the raster stages go") {
    const Program program = link(R"(
        shader Material {
            void VSMain() {}
            void PSMain() {}
            [shader("closesthit")] void Hit(inout float colour, float2 weights) { colour = 1; }
            [shader("miss")] stage void Sky(inout float colour) { colour = 0; }
        };
        shader Bright : Material { override void Hit(inout float colour, float2 weights) { colour = 2; } };
        shader Scene { compose Material materials[]; };)",
                                 Composition("Scene").append("materials", "Bright").append("materials", "Material"));
    CHECK(entryNamesOf(program) == std::vector<std::string>{"Hit.materials[0]", "Hit.materials[1]", "Sky"});
}

// Mesa 26's lavapipe crashes on 'SV_CullPrimitive', or culls every primitive of the group.
TEST_CASE("a mesh stage takes the place of the vertex stage, and can cull primitives") {
    const Program program = link(R"(
        shader Test {
            stream float4 Clip : SV_Position;
            patchstream bool IsHidden : SV_CullPrimitive;
            void VSMain() { streams.Clip = 1; }
            void PSMain() {}
            [numthreads(1, 1, 1)] [outputtopology("line")]
            void MSMain(out vertices Output ends[2], out primitives Constants faces[1], out indices uint2 lines[1]) {
                VSMain();
                ends[0] = streams;
                faces[0].IsHidden = true;
            }
        };)");
    CHECK(entryNamesOf(program) == std::vector<std::string>{"MSMain", "PSMain"});
    CHECK(countDecorations(program, spv::DecorationBuiltIn, spv::BuiltInCullPrimitiveEXT) == 1);
    CHECK(countDecorations(program, spv::DecorationPerPrimitiveEXT) == 1);
}

TEST_CASE("a stream that is read at each vertex is not interpolated") {
    const Program program = link(R"(
        shader Test {
            nointerpolation stream float2 Uv : TEXCOORD0;
            stream uint Corner : CORNER;
            stream float4 Colour : SV_Target0;
            void PSMain() { streams.Colour = float4(GetAttributeAtVertex(streams.Uv, streams.Corner), streams.Uv); }
        };)");
    CHECK(countDecorations(program, spv::DecorationPerVertexKHR) == 1);
    CHECK(listsFeature(program, "fragmentShaderBarycentric"));
}

TEST_CASE("fragments with payloads and shader records are valid SPIR-V on their own") {
    const TemporaryFolder folder;
    const std::string cases = SPVMIX_SOURCE_DIR "/tests/cases/";
    const std::string miss = folder.write(
        "Sky.sdsl", R"(shader Sky { [shader("miss")] void Miss(inout float2 colour) { colour.x = 1; } };)");
    for (const std::string& path :
         {miss, cases + "stages/Mesh.sdsl", cases + "stages/Rays.sdsl", cases + "hlsl/Mesh.hlsl",
          cases + "hlsl/ShaderRecords.hlsl", cases + "hlsl/AttributesAtVertices.hlsl"}) {
        CAPTURE(path);
        ShaderLibrary library;
        const Composition root = valueOf(library.load(path));
        const FragmentRecorder recorder(library);
        requireNoErrors(ShaderMixer(recorder).link(root).diagnostics);
        for (const FragmentFile& file : recorder.files())
            CHECK(toText(validate(file.words, ModuleKind::Fragment)) == "");
    }
}

TEST_CASE("only a ray that can skip a kind of primitive needs the feature for that") {
    const auto needsCulling = [](const std::string& flags) {
        return listsFeature(link(R"(
            shader Test {
                RaytracingAccelerationStructure World;
                uint Flags;
                [shader("raygeneration")] void Go() { float p = 0; TraceRay(World, )" +
                                 flags + ", 1, 0, 1, 0, (RayDesc)0, p); } };"),
                            "rayTraversalPrimitiveCulling");
    };
    CHECK(needsCulling("RAY_FLAG_SKIP_TRIANGLES"));
    CHECK(needsCulling("Flags | RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES"));
    CHECK(needsCulling("Flags > 1 ? RAY_FLAG_SKIP_TRIANGLES : RAY_FLAG_NONE"));
    CHECK_FALSE(needsCulling("Flags | RAY_FLAG_SKIP_CLOSEST_HIT_SHADER"));
}

}  // namespace
}  // namespace spvmix::test
