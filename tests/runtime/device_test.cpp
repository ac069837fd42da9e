// Devices that have less than the test machine's: what they lack is named before the driver sees a program.
#include <spvmix/device_link.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/runtime/host.h"

namespace spvmix::test {
namespace {

/// The suite's device, as a host would lend it after enabling no feature and only these extensions.
Device bareDevice(const std::vector<const char*>& extensions = {}) {
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .enabledExtensionCount = runtime::countOf(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
    return valueOf(Device::adopt(device().handles(), &info));
}

Device deviceWith(const std::function<void(runtime::Gpu&)>& weaken) {
    Device lent = valueOf(Device::adopt(device().handles()));
    weaken(const_cast<runtime::Gpu&>(*lent.state()->gpu));
    return lent;
}

std::string refusalOf(const Device& on, const std::string& source, const PipelineState& state = Host::state()) {
    std::string text;
    for (const Diagnostic& error : Pipeline::create(on, link(source), state).diagnostics) {
        CHECK(error.code == "device-limit");
        text += (text.empty() ? "" : "\n") + error.message;
    }
    checkNoMessages();
    return text;
}

std::string computeShader(std::string_view members, std::string_view threads, std::string_view value) {
    return fmt::format(
        "shader Test {{ RWStructuredBuffer<float> Out; {} [numthreads({})] void CSMain() {{ Out[0] = {}; }} }};",
        members, threads, value);
}

}  // namespace

TEST_CASE("a host's device has the features that it was created with") {
    VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES, nullptr, VK_TRUE};
    const VkPhysicalDeviceFeatures core{.shaderFloat64 = VK_TRUE};
    const VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &demote, .pEnabledFeatures = &core};
    const Device lent = valueOf(Device::adopt(device().handles(), &info));
    CHECK(lent.has("shaderFloat64"));
    CHECK(lent.has("shaderDemoteToHelperInvocation"));
    CHECK(!lent.has("independentBlend"));
    CHECK(device().has("shaderDemoteToHelperInvocation"));  // Vulkan 1.3 requires it.
}

TEST_CASE("a limit that a program passes is named") {
    const Device small = deviceWith([](runtime::Gpu& gpu) {
        VkPhysicalDeviceLimits& limits = gpu.properties.limits;
        limits.maxComputeSharedMemorySize = 1000;
        limits.maxComputeWorkGroupSize[2] = 64;
        limits.maxVertexOutputComponents = limits.maxFragmentInputComponents = 8;
    });
    const auto tile = [](int count) {
        return computeShader(
            fmt::format("struct S {{ float2 a; float2x2 b; }}; groupshared S Tile[{}]; groupshared uint Index[4];",
                        count),
            "1, 1, 64", "Tile[Index[0]].a.x");
    };
    CHECK(refusalOf(small, tile(41)) == "");
    CHECK(refusalOf(small, tile(42)) ==
          "the program needs 1024 bytes of 'groupshared' memory, but the device has 1000");
    CHECK(refusalOf(small, computeShader("", "1, 1, 65", "1")) ==
          "the program needs 65 threads along a group's z axis, but the device has 64");
    CHECK(refusalOf(small, R"(shader Test {
        stream float4 P : POSITION; stream float4 Clip : SV_Position; stream float3x4 M; stream float4 C : SV_Target0;
        void VSMain() { streams.Clip = streams.P; streams.M = streams.P.x; }
        void PSMain() { streams.C = streams.M[2]; } };)") ==
          "the program needs 3 outputs of the vertex stage, but the device has 2\n"
          "the program needs 3 inputs to the fragment stage, but the device has 2");
}

TEST_CASE("subgroup operations are checked by kind and by stage") {
    const Device voting = deviceWith([](runtime::Gpu& gpu) {
        gpu.subgroups.supportedStages = VK_SHADER_STAGE_COMPUTE_BIT;
        gpu.subgroups.supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT;
    });
    CHECK(refusalOf(voting, computeShader("", "1, 1, 1", "WaveActiveAnyTrue(Out[1] > 0)")) == "");
    CHECK(refusalOf(voting, computeShader("float Sum() { return WaveActiveSum(Out[1]); }", "1, 1, 1", "Sum()")) ==
          "the program needs arithmetic subgroup operations in the compute stage, which the device lacks");
    CHECK(refusalOf(voting, pixelShader("float X;", "WaveActiveAnyTrue(X > 0)")) ==
          "the program needs subgroup operations in the fragment stage, which the device lacks");
}

TEST_CASE("a feature that a pipeline state, a sampler or a texture needs is named") {
    const Device bare = bareDevice();
    PipelineState twoTargets = Host::state();
    twoTargets.colourTargets.push_back(twoTargets.colourTargets[0]);
    CHECK(refusalOf(bare, pixelShader("", "1"), twoTargets) ==
          "blending or writing the targets in different ways needs 'independentBlend', which the device lacks");
    CHECK(refusalOf(bare, pixelShader("stream float4 Second : SV_Target1;", "streams.Second = 1"), twoTargets) == "");

    const std::string mirrored =
        pixelShader("Texture2D Map; SamplerState S { AddressV = MirrorOnce; };", "Map.Sample(S, 0)");
    CHECK(refusalOf(bare, mirrored) ==
          "the address mode 'MirrorOnce' needs 'samplerMirrorClampToEdge', which the device lacks");
    CHECK(refusalOf(bareDevice({"VK_KHR_sampler_mirror_clamp_to_edge"}), mirrored) == "");
    CHECK(messageOf(Texture::create(bare, {.shape = TextureShape::Cube, .isLayered = true, .layers = 6}).diagnostics) ==
          "an array of cubes needs 'imageCubeArray', which the device lacks");

    const std::string biased = pixelShader("Texture2D Map; SamplerState S { MipLODBias = 1; };", "Map.Sample(S, 0)");
    CHECK(refusalOf(bare, biased) == "");
    CHECK(refusalOf(bareDevice({"VK_KHR_portability_subset"}), biased) ==
          "a sampler's 'MipLODBias' needs 'samplerMipLodBias', which the device lacks");
}

TEST_CASE("every mip of a 16-bit depth texture arrives, though some start between words") {
    checkCase(link(pixelShader("Texture2D<float> Map;",
                               "float4(Map.Load(int3(4, 0, 0)), Map.Load(int3(0, 0, 1)), "
                               "Map.Load(int3(1, 0, 1)), Map.Load(int3(0, 0, 2)))")),
              "texture.Map=(size=5, mips=3, format=depth16, texels=(0, 0, 0, 0, 0.2, 0.4, 0.6, 0.8)), "
              "ExpectedValue=(0.2, 0.4, 0.6, 0.8), Epsilon=0.0001");
}

TEST_CASE("each feature and extension that a program lacks is named") {
    const Device bare = bareDevice();
    CHECK(refusalOf(bare, computeShader("double D;", "1, 1, 1", "(float)(D * D)")) ==
          "the program needs 'shaderFloat64', which the device lacks");
    CHECK(
        refusalOf(bare, pixelShader("stream uint S : SV_StencilRef; RWStructuredBuffer<int> B;", "streams.S = B[0]")) ==
        "the program needs 'fragmentStoresAndAtomics', which the device lacks\n"
        "the program needs 'VK_EXT_shader_stencil_export', which the device lacks");
    const std::string layered = R"(shader Test {
        stream float4 P : POSITION; stream float4 Clip : SV_Position; stream uint L : SV_RenderTargetArrayIndex;
        stream float4 C : SV_Target0;
        void VSMain() { streams.Clip = streams.P; streams.L = 0; } void PSMain() { streams.C = 1; } };)";
    CHECK(refusalOf(bare, layered).find("'VK_EXT_shader_viewport_index_layer'") != std::string::npos);
    if (!device().has("VK_EXT_shader_viewport_index_layer")) return;
    checkCase(link(layered), "ExpectedValue=(1, 1, 1, 1)");
}

TEST_CASE("a device that cannot demote gets the old form of 'discard'") {
    const std::string source = pixelShader(
        "stream float2 Uv : TEXCOORD0; float Slope() { clip(streams.Uv.x); return ddx(streams.Uv.x) * 0 + 3; }",
        "Slope()");
    const Device bare = bareDevice();
    CHECK(refusalOf(bare, source) ==
          "the program needs 'shaderDemoteToHelperInvocation', which the device lacks; link with 'noDemote'");
    ShaderLibrary library;
    library.setSource("Test.sdsl", source);
    for (const Device& on : {bare, device()}) {
        Reloader reloader(on, library, {.watchFiles = false});
        const auto program = valueOf(reloader.add({.input = "Test", .supplyVertexStage = true}, Host::state()));
        CHECK(program->pipeline().program().reflection().features.empty() == (on.state() == bare.state()));
        CHECK(Host(on).draw(*program) == all(3));
    }
}

TEST_CASE("images get a format only where the device needs one") {
    const VkPhysicalDeviceFeatures writes{.shaderStorageImageWriteWithoutFormat = VK_TRUE};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pEnabledFeatures = &writes};
    const Device lent = valueOf(Device::adopt(device().handles(), &info));
    const auto linkWith = [&](std::string_view assignment) {
        ShaderLibrary library;
        library.setSource("Test.sdsl", fmt::format("shader Test {{ RWTexture2D<float4> Out; [numthreads(1, 1, 1)] "
                                                   "void CSMain() {{ Out[uint2(0, 0)] {} 0.5; }} }};",
                                                   assignment));
        return valueOf(linkFor(lent, ShaderMixer(library), Composition("Test")));
    };
    checkCase(linkWith("="), "texture.Out=(format=rgba16f), expect.Out=(0.5, 0.5, 0.5, 0.5)");
    CHECK(linkWith("+=").reflection().resources[0].format != 0);
    checkCase(linkWith("+="), "texture.Out=(1, 2, 3, 4), expect.Out=(1.5, 2.5, 3.5, 4.5)");
}

TEST_CASE("a point is one pixel wide, unless its stage says otherwise") {
    const auto points = [](std::string_view size) {
        return link(fmt::format(R"(shader Test {{
            stream float4 P : POSITION; stream float4 Clip : SV_Position; stream float Size : SV_PointSize;
            stream float4 C : SV_Target0;
            void VSMain() {{ streams.Clip = streams.P; }}
            [maxvertexcount(1)] void GSMain(triangle Input input[3], inout PointStream<Output> output) {{
                streams = input[0]; streams.Clip = float4(0, 0, 0, 1); {} output.Append(streams); }}
            void PSMain() {{ streams.C = 1; }} }};)",
                                size));
    };
    checkCase(points(""), "size=(3, 3), pixel=(1, 1), ExpectedValue=1");
    checkCase(points(""), "size=(3, 3), pixel=(0, 0), ExpectedValue=0");
    checkCase(points("streams.Size = 3;"), "size=(3, 3), pixel=(0, 0), ExpectedValue=1");

    Host host;
    PipelineState pointList = Host::state();
    pointList.topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    LiveProgram centred(valueOf(Pipeline::create(device(), link(R"(shader Test {
        stream float4 Clip : SV_Position; stream float4 C : SV_Target0;
        void VSMain() { streams.Clip = float4(0, 0, 0, 1); } void PSMain() { streams.C = 2; } };)"),
                                                 pointList)));
    CHECK(host.draw(centred) == all(2));
}

}  // namespace spvmix::test
