// What a link says about its parameters and interfaces.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/support/support.h"

namespace spvmix {
namespace {

constexpr std::string_view kPixel =
    "shader Pixel { stream float4 Colour : SV_Target0; float4 Get() { return 0; }"
    " void PSMain() { streams.Colour = Get(); } }\n";

Program linkPixel(std::string_view source, const LinkOptions& options = {},
                  const std::optional<Composition>& root = {}) {
    return test::link(std::string(kPixel) + std::string(source), root, options);
}

/// "key@offset+size ..."
std::string layoutOf(const ConstantBuffer& buffer) {
    std::string text;
    for (const BufferMember& member : buffer.members)
        text += fmt::format("{}@{}+{} ", member.key, member.offset, member.size);
    return text + fmt::format("= {}", buffer.size);
}

/// "name:set.binding ...", the constant buffers first.
std::string bindingsOf(const Program& program) {
    std::string text;
    for (const auto& buffer : program.reflection().constantBuffers)
        text += fmt::format(" {}:{}.{}", buffer.name, buffer.set, buffer.binding);
    for (const auto& resource : program.reflection().resources)
        text += fmt::format(" {}:{}.{}", resource.name, resource.set, resource.binding);
    return text.substr(1);
}

std::string inputsOf(const Program& program) {
    std::string text;
    for (const Varying& input : program.reflection().vertexInputs)
        text += fmt::format(" {}:{}", input.semantic, input.location);
    return text.substr(1);
}

TEST_CASE("constant buffers are packed as Direct3D does, but never into an array's or a struct's padding") {
    const Program program = linkPixel(R"(shader Test : Pixel {
        struct Spot { float3 At; float2 Cone; };
        cbuffer Block { float a; float3 b; float2 c; float3 d; float e[2]; bool f; float3x3 g; int h; Spot i; float j; float2x4 k; }
        override float4 Get() { return a; } })");
    REQUIRE(program.reflection().constantBuffers.size() == 1);
    CHECK(layoutOf(program.reflection().constantBuffers[0]) ==
          "Test.a@0+4 Test.b@4+12 Test.c@16+8 Test.d@32+12 Test.e@48+20 Test.f@80+4 Test.g@96+44 Test.h@140+4 "
          "Test.i@144+24 Test.j@176+4 Test.k@192+56 = 256");
    const auto members = program.reflection().constantBuffers[0].members;
    CHECK(members[4].type.dimensions[0].stride == 16);
    CHECK(toText(members[5].type) == "bool");
    CHECK(members[6].type.matrixStride == 16);
    CHECK(members[8].type.fields()[1].offset == 16);
}

TEST_CASE("blocks of one name merge in order, once for each node, and keys end with the node's path") {
    const std::string_view source = R"(
        shader Term { float Value() { return 0; } }
        shader Lamp : Term {
            cbuffer Frame.Lighting { float Power; }
            cbuffer Frame { stage float2 Sky; }
            cbuffer Frame { float Unused; }
            override float Value() { return Power + Sky.x; } }
        shader Group : Term { compose Term Lamps[];
            override float Value() { float sum = 0; foreach (var lamp in Lamps) sum += lamp.Value(); return sum; } }
        shader Test : Pixel { cbuffer Frame { float Time; float Idle; } compose Term Inner;
            override float4 Get() { return Time + Inner.Value(); } })";
    const Program program = linkPixel(
        source, {},
        Composition("Test").compose("Inner", Composition("Group").append("Lamps", "Lamp").append("Lamps", "Lamp")));
    REQUIRE(program.reflection().constantBuffers.size() == 1);
    const ConstantBuffer& frame = program.reflection().constantBuffers[0];
    CHECK(
        layoutOf(frame) ==
        "Lamp.Sky@0+8 Test.Time@8+4 Test.Idle@12+4 Lamp.Power.Lamps[0].Inner@16+4 Lamp.Power.Lamps[1].Inner@20+4 = 32");
    CHECK(frame.members[0].logicalGroup.empty());
    CHECK(frame.members[3].logicalGroup == "Lighting");
}

constexpr std::string_view kBound = R"(shader Test : Pixel {
    SamplerState Point { Filter = MIN_MAG_MIP_POINT; AddressU = Wrap; };
    float First; Texture2D Loose; Texture2D Dead; float Never; float Last;
    cbuffer View { float4 Eye; }
    rgroup View { Texture2D Shadow; Texture2D Companion; }
    rgroup Idle { Texture2D Gone; }
    override float4 Get() {
        if (false) return Last;
        return Loose.Sample(Point, First) + Shadow.Load(0) + Eye; } })";

TEST_CASE("what is used before folding is kept, with its block, and numbered in merged order") {
    const Program program = linkPixel(kBound);
    CHECK(bindingsOf(program) == "Globals:0.1 View:0.2 Loose:0.0 Shadow:0.3 Companion:0.4 Point:0.5");
    CHECK(layoutOf(program.reflection().constantBuffers[0]) == "Test.First@0+4 Test.Last@4+4 = 16");
    const auto resources = program.reflection().resources;
    CHECK(resources[1].stages == maskOf(Stage::Fragment));
    CHECK(resources[2].stages == 0);
    REQUIRE(resources[3].samplerState);
    CHECK(*resources[3].samplerState == SamplerState{.filter = 0, .address = {1, 3, 3}});
}

TEST_CASE("each group can have a descriptor set of its own") {
    CHECK(bindingsOf(linkPixel(kBound, {.setPerGroup = true})) ==
          "Globals:0.1 View:1.0 Loose:0.0 Shadow:1.1 Companion:1.2 Point:0.2");
}

TEST_CASE("a group follows the set that one of its members names, and other groups avoid that set") {
    const auto bindingsWith = [](std::string_view view, std::string_view shadow) {
        return bindingsOf(linkPixel(fmt::format(R"(shader Test : Pixel {{
            cbuffer Draw {{ float4 World; }} cbuffer View {} {{ float4 Eye; }} rgroup View {{ Texture2D Shadow {}; }}
            cbuffer Frame {{ float Time; }}
            override float4 Get() {{ return World + Eye + Shadow.Load(0) + Time; }} }})",
                                                view, shadow),
                                    {.setPerGroup = true}));
    };
    CHECK(bindingsWith(": register(b0, space0)", "") == "Draw:1.0 View:0.0 Frame:2.0 Shadow:0.1");
    CHECK(bindingsWith(": register(b0, space2)", "") == "Draw:0.0 View:2.0 Frame:1.0 Shadow:2.1");
    CHECK(bindingsWith("", ": register(t0, space0)") == "Draw:1.0 View:0.1 Frame:2.0 Shadow:0.0");
    CHECK(bindingsWith("", ": register(space0)") == "Draw:1.0 View:0.0 Frame:2.0 Shadow:0.1");
    CHECK(bindingsWith(": register(b3)", "") == "Draw:0.0 View:1.3 Frame:2.0 Shadow:1.0");
    CHECK(bindingsWith(": register(b0, space1)", ": register(t0, space0)") == "Draw:2.0 View:1.0 Frame:3.0 Shadow:0.0");
}

TEST_CASE("a register is honoured while it is free") {
    CHECK(bindingsOf(linkPixel(R"(shader Test : Pixel {
        Texture2D Any; Texture2D A : register(t0); Texture2D B : register(t3, space1); SamplerState S : register(s0);
        override float4 Get() { return Any.Load(0) + A.Sample(S, 0) + B.Load(0); } })")) ==
          "Any:0.1 A:0.0 B:1.3 S:0.2");
}

TEST_CASE("defaults and attributes reach an editor") {
    const Program program = linkPixel(R"([Summary("Glows")] shader Test : Pixel {
        cbuffer Look { [Color] [Range(0, 2.5)] float3 Tint = float3(1, 0.5, 0); int Steps[2] = { 3, 4 }; }
        override float4 Get() { return Tint.x; } })");
    const auto members = program.reflection().constantBuffers[0].members;
    CHECK(members[0].isColour);
    CHECK(std::vector(members[0].defaultValue.begin(), members[0].defaultValue.end()) == std::vector{1.0, 0.5, 0.0});
    CHECK(std::vector(members[1].defaultValue.begin(), members[1].defaultValue.end()) == std::vector{3.0, 4.0});
    REQUIRE(!members[0].attributes.empty());
    CHECK(members[0].attributes.back().name == "Range");
    CHECK(members[0].attributes.back().arguments[1] == "2.5");
    REQUIRE(program.reflection().shaders.size() == 1);
    CHECK(program.reflection().shaders[0].attributes[0].arguments[0] == "Glows");
}

std::string material(std::string_view members, std::string_view vertex, std::string_view pixel) {
    return fmt::format(R"(shader Test : Pixel {{ {}
        stream float4 Position : POSITION; stream float4 Clip : SV_Position; stream float2 Uv : texcoord;
        Texture2D Albedo; cbuffer View {{ float4x4 Camera; }}
        void VSMain() {{ streams.Clip = mul(streams.Position, Camera); {} }}
        override float4 Get() {{ return Albedo.Load(int3(streams.Uv, 0)) {}; }} }})",
                       members, vertex, pixel);
}

TEST_CASE("linking against the previous reflection leaves survivors where they were") {
    const Program before = linkPixel(material("", "", ""));
    CHECK(bindingsOf(before) == "View:0.1 Albedo:0.0");
    CHECK(inputsOf(before) == "POSITION0:0 TEXCOORD0:1");

    const std::string grown =
        material("Texture2D Moss; stream float2x2 Skin : BLEND1;", "", "+ Moss.Load(0) * streams.Skin[0].x");
    CHECK(bindingsOf(linkPixel(grown)) == "View:0.2 Moss:0.0 Albedo:0.1");
    CHECK(inputsOf(linkPixel(grown)) == "BLEND1:0 POSITION0:2 TEXCOORD0:3");
    const Program after = linkPixel(grown, {.previous = &before.reflection()});
    CHECK(bindingsOf(after) == "View:0.1 Moss:0.2 Albedo:0.0");
    CHECK(inputsOf(after) == "BLEND1:2 POSITION0:0 TEXCOORD0:1");
}

TEST_CASE("a stage's hash changes with its own code and bindings only") {
    const auto hashes = [](const std::string& source) {
        const Program program = linkPixel(source);
        return std::pair(program.reflection().entryPoints[0].hash, program.reflection().entryPoints[1].hash);
    };
    const auto plain = hashes(material("", "", ""));
    const auto brighter = hashes(material("", "", "* 2"));
    const auto shifted = hashes(material("", "streams.Clip.x += 1;", ""));
    CHECK(hashes(material("\n\nfloat Idle() { return 1; }", "", "")) == plain);
    CHECK(brighter.first == plain.first);
    CHECK(brighter.second != plain.second);
    CHECK(brighter.second != hashes(material("", "", "* 3")).second);
    CHECK(shifted.first != plain.first);
    CHECK(shifted.second == plain.second);
    CHECK(hashes(material("Texture2D Moss;", "", "+ Moss.Load(0)")).first != plain.first);
}

}  // namespace
}  // namespace spvmix
