// A host's layout, through each way of linking.
#include <doctest/doctest.h>
#include <spvmix/host_layout.h>
#include <spvmix/reloader.h>

#include <algorithm>

#include "tests/capi/handle.h"
#include "tests/variants/project.h"

namespace spvmix::test {
namespace {

constexpr const char* kSceneLayout = R"({"groups": [
    {"name": "View", "set": 2, "size": 112,
     "members": [{"key": "Test.Tint", "type": "float4", "offset": 96},
                 {"key": "Camera.Matrix", "type": "float4x4", "offset": 16},
                 {"key": "Test.Gain", "type": "float", "offset": 4}],
     "resources": [{"key": "Test.Shadow", "kind": "texture", "binding": 5},
                   {"key": "Sky.Map", "kind": "texture", "binding": 1}]},
    {"name": "PerMaterial", "set": 0},
    {"name": "PerDraw", "pushConstants": true, "size": 64}]})";

constexpr const char* kSceneMembers = R"(
    cbuffer View { float4 Tint = float4(1, 2, 3, 4); float Unlisted; };
    cbuffer PerMaterial { float Gain = 10; float Bias = 100; };
    cbuffer PerDraw { float2 Steps[2] = {float2(0, 0), float2(0, 1000)}; };
    float Loose = 10000;
    Texture2D Shadow;)";
constexpr const char* kSceneColour = "Tint * Gain + Bias + Steps[1].y + Loose * Shadow.Load(int3(0, 0, 0))";

std::string shaderWith(const std::string& members, const std::string& colour) {
    return "shader Test {\n" + members +
           "\nstream float4 Colour : SV_Target0;\nvoid PSMain() { streams.Colour = " + colour + "; } };";
}

Result<Program> linkInto(std::string_view json, const std::string& members, const std::string& colour,
                         bool setPerGroup = false) {
    const HostLayout layout = valueOf(parseHostLayout(json, "layout.json"));
    return tryLink(shaderWith(members, colour), {},
                   {.setPerGroup = setPerGroup, .supplyVertexStage = true, .hostLayout = &layout});
}

/// A line for each buffer and resource, sorted.
std::string placesOf(const Reflection& reflection) {
    std::vector<std::string> lines;
    const auto add = [&](const ConstantBuffer& buffer, const std::string& place) {
        std::string line = std::string(buffer.name) + " " + place + " size " + std::to_string(buffer.size);
        for (const BufferMember& member : buffer.members)
            line += " " + std::string(member.key) + "@" + std::to_string(member.offset);
        lines.push_back(line);
    };
    const auto placeOf = [](const auto& item) { return std::to_string(item.set) + "." + std::to_string(item.binding); };
    for (const ConstantBuffer& buffer : reflection.constantBuffers) add(buffer, placeOf(buffer));
    if (reflection.pushConstants) add(*reflection.pushConstants, "pushed");
    for (const Resource& resource : reflection.resources)
        lines.push_back(std::string(resource.key) + " " + placeOf(resource) + " in " + std::string(resource.group));
    std::sort(lines.begin(), lines.end());
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return text;
}

const std::string kScenePlaces =
    "Globals 1.0 size 16 Test.Loose@0\n"
    "PerDraw pushed size 64 Test.Steps@0\n"
    "PerMaterial 0.0 size 16 Test.Bias@0\n"
    "Test.Shadow 2.5 in View\n"
    "View 2.0 size 112 Test.Gain@4 Test.Tint@96\n";

}  // namespace

TEST_CASE("host layout: sets, offsets and push constants are the host's, and the values arrive") {
    for (const bool setPerGroup : {false, true}) {
        const Program program = valueOf(linkInto(kSceneLayout, kSceneMembers, kSceneColour, setPerGroup));
        CHECK(placesOf(program.reflection()) == kScenePlaces);
        CHECK(draw(program, "defaults=true, texture.Shadow=(1, 1, 1, 1)") ==
              std::vector<double>{11110, 11120, 11130, 11140});
    }
}

TEST_CASE("host layout: a group that shares a set keeps off the bindings that the host has given away") {
    const Program program = valueOf(linkInto(
        R"({"groups": [{"name": "A", "set": 1, "resources": [{"key": "Absent", "kind": "sampler", "binding": 0}]},
                       {"name": "B", "set": 1}]})",
        "cbuffer B : register(b0) { float X = 3; };", "X"));
    CHECK(placesOf(program.reflection()) == "B 1.1 size 16 Test.X@0\n");
}

TEST_CASE("host layout: uniforms with one key become one member, and the source's push constants join the host's") {
    const Program program = valueOf(linkInto(
        R"({"groups": [{"name": "Draw", "pushConstants": true, "size": 12, "members": [
            {"key": "K", "type": "float", "offset": 8}, {"key": "Test.C", "type": "float", "offset": 0}]}]})",
        R"([Link("K")] float A = 2; cbuffer Other { [Link("K")] float B = 2; };
           [[vk::push_constant]] cbuffer Pushed { float C = 5; };)",
        "float4(A, B, C, 0)"));
    CHECK(placesOf(program.reflection()) == "Draw pushed size 12 Test.C@0 K@8\n");
    CHECK(draw(program, "defaults=true") == std::vector<double>{2, 2, 5, 0});
}

TEST_CASE("host layout: what stays in a block with packoffset does not overlap the block before it") {
    const Program program = valueOf(linkInto(
        R"({"groups": [{"name": "V", "set": 0, "size": 4, "members": [{"key": "Test.B", "type": "float", "offset": 0}]}]})",
        "cbuffer M { float4 A = 1; }; cbuffer M { float B : packoffset(c0.x) = 2; float C : packoffset(c0.y) = 3; };",
        "float4(A.y, B, C, 0)"));
    CHECK(draw(program, "defaults=true") == std::vector<double>{1, 2, 3, 0});
}

TEST_CASE("host layout: a program that does not fit gets an error that names the member") {
    struct Misfit {
        std::string group, members, colour, message;
    };
    const std::string listed = R"("size": 80, "members": [{"key": "Test.M", )";
    const Misfit misfits[] = {
        {listed + R"("type": "float3", "offset": 0}])", "float4 M;", "M",
         "'Test.M' is a 'float4', but the host's is a 'float3'"},
        {listed + R"("type": "float4", "offset": 4}])", "float4 M;", "M",
         "'Test.M' cannot start at the host's offset 4"},
        {listed + R"("type": "float4x4", "offset": 32}])", "float4x4 M;", "M[0]",
         "'Test.M' takes 64 bytes, but the host leaves it 48"},
        {listed + R"("type": "float4x4", "offset": 0}])", "row_major float4x4 M;", "M[0]", "'Test.M' is row-major"},
        {listed + R"("type": "float[2]", "offset": 0, "stride": 4}])", "float M[2];", "M[0]",
         "'Test.M' has a stride of 16"},
        {listed + R"("type": "S", "offset": 0, "fields": [{"name": "a", "type": "float", "offset": 4}]}])",
         "struct S { float a; }; S M;", "M.a", "'Test.M' has a field 'a' that is at offset 0"},
        {listed + R"("type": "float", "offset": 0}])", "cbuffer G { float N; };", "N",
         "'Test.N' is not among the members"},
        {listed + R"("type": "float", "offset": 0}])", "Texture2D M;", "M.Load(0)",
         "'Test.M' is a 'Texture2D<float4>'"},
        {R"("size": 16)", "cbuffer G { float4 A; float M; };", "M", "'Test.M' ends at byte 20"},
        {R"("resources": [{"key": "Test.M", "kind": "image", "binding": 0}])", "Texture2D M;", "M.Load(0)",
         "'Test.M' is a 'texture', but the host's is a 'image'"},
        {R"("resources": [{"key": "Test.M", "kind": "texture", "binding": 0}])", "Texture2D M[2];", "M[1].Load(0)",
         "'Test.M' has 2 elements"},
        {R"("binding": 3)", "rgroup G { Texture2D M : register(t0, space4); };", "M.Load(0)",
         "'Test.M' asks for set 4"},
    };
    for (const Misfit& misfit : misfits) {
        const Result<Program> linked =
            linkInto(R"({"groups": [{"name": "G", "set": 0, )" + misfit.group + "}]}", misfit.members, misfit.colour);
        INFO(misfit.message, "\n", toText(linked.diagnostics));
        CHECK(!linked);
        REQUIRE(linked.diagnostics.size() == 1);
        const Diagnostic& error = linked.diagnostics[0];
        CHECK(error.code == "host-layout");
        CHECK(error.message.starts_with(misfit.message));
        CHECK(error.location.line == 2);
        CHECK(error.notes.at(0).location.file == "layout.json");
    }
}

TEST_CASE("host layout: one that is malformed or contradicts itself is refused at its line") {
    for (const std::string groups : {
             R"({"name": "A"})",
             R"({"name": "A", "set": 0}, {"name": "A", "set": 1})",
             R"({"name": "A", "pushConstants": true}, {"name": "B", "pushConstants": true})",
             R"({"name": "A", "set": 0, "binding": 1}, {"name": "B", "set": 0, "binding": 1})",
             R"({"name": "A", "set": 0, "members": [{"key": "K", "type": "float", "offset": 0}]})",
             R"({"name": "A", "set": 0, "size": 4, "members": [{"key": "K", "type": "float", "offset": 4}]})",
             R"({"name": "A", "set": -1})",
             R"({"name": "A", "sett": 1})",
             R"({"name": "A", "set": 0, "resources": [{"key": "K", "kind": "textur", "binding": 0}]})",
             R"({"name": )",
         }) {
        const Result<HostLayout> layout = parseHostLayout("{\"groups\": [\n" + groups + "]}", "layout.json");
        const Diagnostics errors =
            layout ? tryLink(shaderWith("", "0"), {}, {.hostLayout = &*layout}).diagnostics : layout.diagnostics;
        INFO(groups, "\n", toText(errors));
        REQUIRE(errors.size() == 1);
        CHECK(errors[0].code == "invalid-host-layout");
        CHECK(errors[0].location.line == 2);
    }
}

TEST_CASE("host layout: JSON that was written reads back the same") {
    const std::string written = toJson(valueOf(parseHostLayout(kSceneLayout)));
    CHECK(placesOf(valueOf(linkInto(written, kSceneMembers, kSceneColour)).reflection()) == kScenePlaces);
}

TEST_CASE("host layout: plain HLSL") {
    const HostLayout layout = valueOf(parseHostLayout(
        R"({"groups": [{"name": "Frame", "set": 1, "binding": 7}, {"name": "Draw", "pushConstants": true}]})"));
    ShaderLibrary library;
    library.setSource("Plain.hlsl", R"(
        cbuffer Frame : register(b0) { float4 A; }; cbuffer Draw : register(b1) { float4 B; };
        float4 MainPS() : SV_Target { return A + B; })");
    const Program program =
        valueOf(ShaderMixer(library).link(valueOf(library.load("Plain.hlsl")), {.hostLayout = &layout}));
    checkValid(program);
    CHECK(placesOf(program.reflection()) == "Draw pushed size 16 B@0\nFrame 1.7 size 16 A@0\n");
}

TEST_CASE("host layout: a build follows it, also with variants of one stage, and depends on its file") {
    Project project;
    project.write("Test.sdsl", R"(// $fragment_variants MORE
        shader Test {
            cbuffer PerView { float4 Shift; }; cbuffer PerMaterial { float4 Paint; }; cbuffer Extra { float4 More; };
            stream float4 Position : SV_Position; stream float4 Colour : SV_Target0;
            void VSMain() { streams.Position = Shift; }
            void PSMain() {
                streams.Colour = Paint;
                #if MORE
                streams.Colour += More;
                #endif
            }
        };)");
    project.write("game.json", R"({"hostLayout": "layout.json", "shaders": ["Test.sdsl"]})");
    project.options.setPerGroup = true;
    for (const std::string set : {"0", "3"}) {
        const std::string path = project.write(
            "layout.json",
            R"({"groups": [{"name": "PerView", "set": 1}, {"name": "PerMaterial", "set": )" + set + "}]}");
        const BuildResult built = project.build("game.json");
        CHECK(built.compiledCount == 2);
        CHECK(std::count(built.files.begin(), built.files.end(), path) == 1);
        const PackVariant stored = built.pack->findByKey("Test", Stage::Fragment, "MORE=0").value();
        const Program pixel = valueOf(decodeProgram(stored.words(), stored.reflection));
        CHECK(placesOf(pixel.reflection()) == "PerMaterial " + set + ".0 size 16 Test.Paint@0\n");
        CHECK(project.build("game.json").compiledCount == 0);
    }
    project.write("layout.json", R"({"groups": [{"name": "PerView", "set": 0, "size": 8}]})");
    CHECK(has(project.refusal("game.json").message, "'Test.Shift' ends at byte 16"));
}

TEST_CASE("host layout: the reloader refuses an edit that does not fit") {
    ShaderLibrary library;
    library.setSource("Test.sdsl", shaderWith(kSceneMembers, kSceneColour));
    Reloader reloader(device(), library, {.watchFiles = false});
    const auto live =
        valueOf(reloader.add({.input = "Test",
                              .supplyVertexStage = true,
                              .hostLayout = std::make_shared<HostLayout>(valueOf(parseHostLayout(kSceneLayout)))},
                             {.zeroMissingAttributes = true, .colourTargets = {{}}}));
    CHECK(placesOf(live->pipeline().program().reflection()) == kScenePlaces);

    library.setSource("Test.sdsl", shaderWith(kSceneMembers, "Unlisted"));
    reloader.reload();
    REQUIRE(reloader.waitForReport(std::chrono::minutes(2)));
    const ReloadReport report = reloader.update().at(0);
    CHECK(report.swaps.empty());
    CHECK(has(report.diagnostics.at(0).message, "'Test.Unlisted'"));
}

TEST_CASE("host layout: C links the same bytes") {
    Handle<spvmix_host_layout, spvmix_host_layout_destroy> layout;
    CHECK(spvmix_host_layout_parse("{}", nullptr, layout.out(), nullptr) == SPVMIX_BAD_INPUT);
    ok(spvmix_host_layout_parse, kSceneLayout, "layout.json", layout.out());
    spvmix_link_options options = kDrawable;
    options.host_layout = layout;
    const CProgram linked =
        linkWith(libraryWith(shaderWith(kSceneMembers, kSceneColour)), compositionOf("Test"), &options);
    const Program expected = valueOf(linkInto(kSceneLayout, kSceneMembers, kSceneColour));
    CHECK(std::ranges::equal(wordsOf(linked), expected.words()));
}

}  // namespace spvmix::test
