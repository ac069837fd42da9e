// Transitions between our own programs, and between modules that glslang makes.
#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/read_interface.h>

#include <cstdlib>
#include <cstring>

#include "tests/support/support.h"
#include "tests/support/system.h"

namespace spvmix {
namespace {

/// "kind name change, ..." for all that is not kept.
std::string changesOf(const Transition& transition) {
    std::string text;
    for (const BindingChange& binding : transition.bindings)
        if (binding.change != Change::Kept)
            text += fmt::format(", {} {} {}", nameOf(binding.kind), binding.name, nameOf(binding.change));
    return text.empty() ? text : text.substr(2);
}

std::string staleOf(const Transition& transition) {
    std::string text;
    for (const auto& stale : transition.staleNames) text += (text.empty() ? "" : " ") + stale.first;
    return text;
}

ShaderInterface compileGlsl(std::string_view declarations, std::string_view statements, std::string_view stage = "frag",
                            std::string_view flags = "") {
    const test::TemporaryFolder folder;
    folder.write(fmt::format("shader.{}", stage),
                 fmt::format("#version 460\n{}\nvoid main() {{ {} }}\n", declarations, statements));
    const std::string module = folder.path() + "/shader.spv";
    const std::string command =
        fmt::format("'{}' --quiet --target-env vulkan1.2 {} -o shader.spv shader.{}", GLSLANG_VALIDATOR, flags, stage);
    REQUIRE(test::runShell(folder.path(), command) == 0);
    const std::string bytes = test::readFile(module);
    std::vector<uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), words.size() * 4);
    return test::valueOf(readInterface(words));
}

/// One kind of binding in GLSL: `{0}` is its name, `{1}` its slot and `{2}` the part of its type that varies.
struct ForeignKind {
    std::string_view kind, declaration, use, type, otherType;
};

constexpr ForeignKind kForeignKinds[] = {
    {"uniform block", "layout(binding={1}) uniform {0} {{ {2} a; }};", "a;", "vec4", "ivec4"},
    {"storage buffer", "layout(binding={1}) buffer {0} {{ {2} a[]; }};", "a[0];", "vec2", "vec4"},
    {"texture", "layout(binding={1}) uniform {2} {0};", "{0};", "sampler2D", "samplerCube"},
    {"image", "layout(binding={1}, {2}) uniform image2D {0};", "{0};", "rgba8", "r32f"},
    {"sampler", "layout(binding={1}) uniform sampler {0}{2};", "{0};", "", "[2]"},
    {"acceleration structure",
     "#extension GL_EXT_ray_query : require\nlayout(binding={1}) uniform accelerationStructureEXT {0}{2};", "{0};", "",
     "[2]"},
    {"push constant", "layout(push_constant) uniform Push {{ layout(offset={1}*16) {2} {0}; }};", "{0};", "vec4",
     "float"},
};

TEST_CASE("every kind of change is told for every kind of foreign binding") {
    const ShaderInterface none = compileGlsl("", "");
    for (const ForeignKind& foreign : kForeignKinds) {
        const auto make = [&](std::string_view name, int slot, std::string_view type) {
            return compileGlsl(fmt::format(fmt::runtime(foreign.declaration), name, slot, type),
                               fmt::format(fmt::runtime(foreign.use), name));
        };
        const auto expect = [&](std::string_view rest) { return fmt::format("{} {}", foreign.kind, rest); };
        CAPTURE(foreign.kind);
        const ShaderInterface first = make("Old", 1, foreign.type);
        REQUIRE(compare(first, first).bindings.size() == 1);
        CHECK(compare(first, first).summary.empty());
        CHECK(changesOf(compare(none, first)) == expect("Old added"));
        CHECK(changesOf(compare(first, none)) == expect("Old removed"));
        CHECK(changesOf(compare(first, make("Old", 1, foreign.otherType))) == expect("Old retyped"));

        const Transition moved = compare(first, make("Old", 2, foreign.type));
        CHECK(changesOf(moved) == expect("Old retyped"));
        CHECK(staleOf(moved).empty());
        const Transition renamed = compare(first, make("New", 1, foreign.type));
        CHECK(changesOf(renamed) == expect("New renamed"));
        CHECK(renamed.bindings[0].oldName == "Old");
        CHECK(staleOf(renamed) == "Old");
        CHECK(changesOf(compare(first, make("New", 2, foreign.type))) == expect("New added, ") + expect("Old removed"));
    }
}

TEST_CASE("members are listed with their types, nested layouts and strides") {
    const auto block = [](std::string_view spot, std::string_view members) {
        return compileGlsl(
            fmt::format("struct Spot {{ {} }}; layout(binding=0) uniform Light {{ {} }};", spot, members), "spots;");
    };
    const Transition transition = compare(block("vec3 at; float range;", "Spot spots[2]; mat4 shadow; float gone;"),
                                          block("vec3 at; vec2 cone;", "Spot spots[2]; mat4 shadow; vec3 tint;"));
    REQUIRE(changesOf(transition) == "uniform block Light resized");
    CHECK(toText(transition) ==
          "uniform block 'Light' resized from 112 to 144 bytes\n"
          "    'spots' changed from struct { float3 at @0; float range @12; }[2, stride 16]"
          " to struct { float3 at @0; float2 cone @16; }[2, stride 32]\n"
          "    'shadow' moved from offset 32 to 64\n"
          "    'tint' added: float3 at offset 128\n"
          "    'gone' removed: float at offset 96\n");
    CHECK(staleOf(transition) == "gone spots");
    const std::string json = toJson(transition);
    for (const char* part : {R"("kind": "uniform block")", R"("change": "resized")", R"("oldSize": 112)",
                             R"("newSize": 144)", R"("newType": "float3")"})
        CHECK(json.find(part) != std::string::npos);

    const auto storage = [](std::string_view layout) {
        return compileGlsl(fmt::format("layout(binding=0, {}) buffer Data {{ mat2 m; float a[]; }};", layout), "a[0];");
    };
    CHECK(changesOf(compare(storage("std430"), storage("std430, row_major"))) == "storage buffer Data retyped");
    CHECK(changesOf(compare(storage("std430"), storage("std140"))) == "storage buffer Data resized");
}

TEST_CASE("bindings merge across stages, and repeated stages are numbered") {
    const auto join = [](std::initializer_list<std::string_view> stages) {
        ShaderInterface whole;
        for (const std::string_view stage : stages) {
            const ShaderInterface part =
                compileGlsl("#extension GL_EXT_ray_tracing : require\nlayout(binding=0) uniform Scene { float time; };",
                            "time;", stage);
            whole.stages.insert(whole.stages.end(), part.stages.begin(), part.stages.end());
            whole.bindings.insert(whole.bindings.end(), part.bindings.begin(), part.bindings.end());
        }
        return whole;
    };
    const Transition transition = compare(join({"rgen", "rchit", "rmiss"}), join({"rgen", "rchit", "rchit", "rahit"}));
    CHECK(transition.bindings.size() == 1);
    CHECK(transition.summary == "stage 'closest_hit#2' added; stage 'any_hit' added; stage 'miss' removed");
}

TEST_CASE("a stripped module is compared by slots and offsets, and pointers end a type") {
    const auto stripped = [](std::string_view members) {
        return compileGlsl(
            fmt::format("#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer Link;"
                        " layout(buffer_reference) buffer Link {{ Link next; }}; layout(binding=3) uniform B {{ Link "
                        "head; {} }};",
                        members),
            "head;", "frag", "-g0");
    };
    CHECK(compare(stripped("float a;"), stripped("float b;")).summary.empty());
    CHECK(compare(stripped("float a;"), stripped("Link a;")).summary ==
          "uniform block 'set0_binding3' retyped ('offset8' changed from float to pointer)");
}

TEST_CASE("what is not a module is refused by name") {
    for (const std::vector<uint32_t>& words :
         {std::vector<uint32_t>{}, {1, 2, 3, 4, 5, 6}, {0x07230203, 0x10400, 0, 9, 0, 0xFFFF0011}}) {
        const Result<ShaderInterface> result = readInterface(words, "bad.spv");
        REQUIRE(!result);
        CHECK(result.diagnostics[0].location.file == "bad.spv");
    }
}

Program linkOwn(std::string_view members, std::string_view sum, const Program* previous = nullptr) {
    return test::link(
        fmt::format("shader Test {{ stream float4 Colour : SV_Target0; {} void PSMain() {{ streams.Colour = {}; }} }}",
                    members, sum),
        {}, {.previous = previous ? &previous->reflection() : nullptr});
}

TEST_CASE("our own programs are compared by key") {
    const Program before = linkOwn("Texture2D Map; cbuffer Look { float Gain; }", "Map.Load(0) * Gain");
    const auto after = [&](std::string_view members, std::string_view sum) {
        return compare(before.reflection(), linkOwn(members, sum, &before).reflection());
    };
    CHECK(after("Texture2D Moss; Texture2D Map; cbuffer Look { float Gain; }", "Moss.Load(0) + Map.Load(0) * Gain")
              .summary == "texture 'Test.Moss' added");
    CHECK(after(R"([Link("Test.Map")] Texture2D Other; cbuffer Look { float Gain; })", "Other.Load(0) * Gain")
              .summary.empty());
    CHECK(changesOf(after("Texture2D Skin; cbuffer Style { float Gain; }", "Skin.Load(0) * Gain")) ==
          "uniform block Style renamed, texture Test.Skin renamed");

    const Transition elsewhere =
        after("Texture2D Map; cbuffer Frame { float Time; float Gain; }", "Map.Load(0) * Gain");
    CHECK(changesOf(elsewhere) == "uniform block Frame added, uniform block Look removed");
    CHECK(staleOf(elsewhere) == "Look");
}

TEST_CASE("a program's reflection and its module describe the same interface") {
    const Program program = linkOwn(R"(struct Spot { float3 At; float2x3 Basis; float Weights[2]; };
        cbuffer Look { Spot Spots[2][3]; row_major float3x4 Skin; int2 Size; }
        [[vk::push_constant]] cbuffer Push { float4x4 World; float Fade; }
        StructuredBuffer<Spot> More; RWStructuredBuffer<float2x2> Turns; ByteAddressBuffer Raw; Buffer<int> Indices;
        TextureCubeArray Skies[2]; Texture2DMS<uint> Ids; RWTexture3D<float2> Flow; SamplerState Smooth;)",
                                    "Size.x + Fade + More[0].At.x + Turns[0][0].x + Raw.Load(0) + Indices[0] + "
                                    "Skies[1].Sample(Smooth, 1) + Ids.Load(0, 0) + Flow[uint3(0, 0, 0)].x");
    const Transition transition =
        compare(interfaceOf(program.reflection()), test::valueOf(readInterface(program.words())));
    CHECK(transition.bindings.size() == 11);
    CHECK(toText(transition) == "");
}

}  // namespace
}  // namespace spvmix
