// What hosts see of tables, heaps, shared bindings, input attachments and specialisation constants.
#include <doctest/doctest.h>
#include <spvmix/hlsl.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <spvmix/validate.h>
#include <algorithm>
#include <string>

#include "runtime/vulkan/device_state.h"
#include "tests/support/support.h"

namespace spvmix::test {
namespace {

Result<Program> tryLinkPlain(const std::string& source, const HlslOptions& options = {}) {
    ShaderLibrary library;
    library.setSource("Test.hlsl", source);
    Result<Program> linked =
        ShaderMixer(library).link(valueOf(library.load("Test.hlsl", {.macros = options.toMacros()})));
    if (linked) checkValid(*linked);
    return linked;
}

const Resource& resourceOf(const Program& program, std::string_view key) {
    const auto resources = program.reflection().resources;
    const auto found =
        std::find_if(resources.begin(), resources.end(), [&](const Resource& each) { return each.key == key; });
    REQUIRE_MESSAGE(found != resources.end(), key);
    return *found;
}

bool needs(const Program& program, std::string_view feature) {
    const auto features = program.reflection().features;
    return std::find(features.begin(), features.end(), feature) != features.end();
}

}  // namespace

TEST_CASE("tables and heaps give the right values") {
    for (const std::string name : {"Tables.hlsl", "Heaps.sdsl"}) {
        const std::string path = SPVMIX_SOURCE_DIR "/tests/binding/bindless/" + name;
        ShaderLibrary library;
        const Program program =
            valueOf(ShaderMixer(library).link(valueOf(library.load(path)), {.supplyVertexStage = true}));
        checkValid(program);
        CHECK(needs(program, "runtimeDescriptorArray"));
        if (device().state()->gpu->has("runtimeDescriptorArray")) {
            checkCaseFile(path);
        } else {
            MESSAGE(name, " is not run, as the device lacks 'runtimeDescriptorArray'");
        }
    }
}

TEST_CASE("as in DXC, each heap has one binding after the declared ones") {
    const std::string source = R"(
        [[vk::binding(0)]] Texture2D Unused;
        float4 MainPS(uint i : INDEX) : SV_Target {
            SamplerState state = SamplerDescriptorHeap[0];
            RWStructuredBuffer<float> list = ResourceDescriptorHeap[1];
            Texture2D map = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
            return map.Sample(state, 0) + list[list.IncrementCounter()];
        })";
    HlslOptions options;
    options.entries = {"ps=MainPS"};
    options.likeDxc = true;
    const Program program = valueOf(tryLinkPlain(source, options));
    CHECK(resourceOf(program, "ResourceDescriptorHeap.Texture2D").count == 0);
    CHECK(resourceOf(program, "ResourceDescriptorHeap.Texture2D").binding == 1);
    CHECK(resourceOf(program, "ResourceDescriptorHeap.RWStructuredBuffer.float").binding == 1);
    CHECK(resourceOf(program, "SamplerDescriptorHeap.SamplerState").binding == 2);
    CHECK(resourceOf(program, "ResourceDescriptorHeap.RWStructuredBuffer.float.Counter").binding == 3);
    CHECK(needs(program, "shaderSampledImageArrayNonUniformIndexing"));

    options.resourceHeap = HlslOptions::Descriptor{.binding = 7, .set = 2};
    const Program placed = valueOf(tryLinkPlain(source, options));
    CHECK(resourceOf(placed, "ResourceDescriptorHeap.Texture2D").binding == 7);
    CHECK(resourceOf(placed, "ResourceDescriptorHeap.Texture2D").set == 2);
}

TEST_CASE("an index stays non-uniform through a resource that is returned") {
    const Program program = valueOf(tryLinkPlain(R"(
        Texture2D Maps[];
        Texture2D At(uint i) { if (i > 9) return Maps[0]; return Maps[NonUniformResourceIndex(i)]; }
        float4 MainPS(uint i : INDEX) : SV_Target { return At(i).Load(0); })"));
    CHECK(needs(program, "shaderSampledImageArrayNonUniformIndexing"));
}

TEST_CASE("a mixin's texture and sampler share a binding only if they ask to") {
    const Program program = link(R"(shader Test {
        [[vk::combinedImageSampler]] [[vk::binding(3)]] Texture2D Map;
        [[vk::combinedImageSampler]] [[vk::binding(3)]] SamplerState Smooth;
        [[vk::binding(3)]] SamplerState Other;
        stream float4 Colour : SV_Target0;
        void PSMain() { streams.Colour = Map.Sample(Smooth, 0.5) + Map.Sample(Other, 0.5); }
    };)");
    CHECK(resourceOf(program, "Test.Map").binding == 3);
    CHECK(resourceOf(program, "Test.Smooth").binding == 3);
    CHECK(resourceOf(program, "Test.Other").binding == 0);
    checkCase(program,
              "texture.Map=(size=(2, 1), texels=(2, 0, 0, 0, 4, 0, 0, 0)), sampler.Smooth=(filter=linear), "
              "ExpectedValue=(7, 0, 0, 0)");
}

TEST_CASE("input attachments are reflected, and only the pixel stage reads them") {
    const std::string inputs = R"(
        [[vk::input_attachment_index(2)]] SubpassInput Albedo;
        [[vk::input_attachment_index(1)]] SubpassInputMS<int> Ids;)";
    const Program program = valueOf(
        tryLinkPlain(inputs + "float4 MainPS() : SV_Target { return Albedo.SubpassLoad() + Ids.SubpassLoad(3); }"));
    CHECK(resourceOf(program, "Albedo").kind == ResourceKind::InputAttachment);
    CHECK(resourceOf(program, "Albedo").attachmentIndex == 2);
    CHECK(resourceOf(program, "Ids").isMultisampled);
    CHECK(program.reflection().features.empty());
    const Result<Program> vertex = tryLinkPlain(
        inputs +
        "float4 MainPS() : SV_Target { return 0; } float4 MainVS() : SV_Position { return Albedo.SubpassLoad(); }");
    REQUIRE(!vertex);
    CHECK(vertex.diagnostics.front().code == "wrong-stage");
}

TEST_CASE("'vk::index' marks the second source of blending") {
    const Program program = valueOf(tryLinkPlain(R"(
        void MainPS([[vk::location(0)]] out float4 colour : SV_Target0,
                    [[vk::location(0)]] [[vk::index(1)]] out float4 factor : SV_Target1) { colour = 1; factor = 2; })"));
    const auto targets = program.reflection().colourTargets;
    REQUIRE(targets.size() == 2);
    CHECK(targets[0].blendIndex == 0);
    CHECK(targets[1].blendIndex == 1);
    CHECK(targets[1].location == 0);
    CHECK(disassemble(program.words()).find("Index 1") != std::string::npos);
}

TEST_CASE("each node has its own specialisation constants, numbered around those that ask") {
    const Program program = link(R"(
        shader Part { [[vk::constant_id]] const float Gain = 2; float Get() { return Gain; } };
        shader Root {
            compose Part a;
            compose Part b;
            [[vk::constant_id(1)]] const int Mode = 5;
            [[vk::constant_id]] const int Unused = 0;
            stream float4 Colour : SV_Target0;
            void PSMain() { streams.Colour = float4(a.Get(), b.Get(), Mode, 0); }
        };
        effect Test { mixin Root; mixin compose a = Part; mixin compose b = Part; };)");
    std::string listed;
    for (const SpecialisationConstant& constant : program.reflection().specialisationConstants)
        listed += std::string(constant.key) + "=" + std::to_string(constant.id) + " ";
    CHECK(listed == "Root.Mode=1 Part.Gain.a=0 Part.Gain.b=2 ");
    checkCase(program, "constant.Part.Gain.b=9, ExpectedValue=(2, 9, 5, 0)");
}

}  // namespace spvmix::test
