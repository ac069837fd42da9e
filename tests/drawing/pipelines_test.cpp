// Instances, pipelines that are made in the background, the pipeline cache, and pipeline state.
#include <spvmix/pipeline_builder.h>

#include <atomic>
#include <cstring>
#include <optional>

#include "runtime/vulkan/render_target.h"
#include "tests/drawing/strip.h"

namespace spvmix::test {
namespace {

/// Counts what the driver of a new device is asked to compile.
struct CompileSpy {
    CompileSpy() {
        vertexStages = pixelStages = optimisedLinks = 0;
        refuses = false;
        real = std::exchange(functionsOf(own).vkCreateGraphicsPipelines, &create);
    }

    static VkResult VKAPI_CALL create(VkDevice on, VkPipelineCache cache, uint32_t count,
                                      const VkGraphicsPipelineCreateInfo* info, const VkAllocationCallbacks* callbacks,
                                      VkPipeline* made) {
        for (uint32_t i = 0; i < info->stageCount; ++i)
            ++(info->pStages[i].stage == VK_SHADER_STAGE_VERTEX_BIT ? vertexStages : pixelStages);
        if ((info->flags & VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT) != 0) ++optimisedLinks;
        return refuses ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real(on, cache, count, info, callbacks, made);
    }

    /// Options that leave the builder's jobs in `jobs`.
    BuilderOptions withJobs() {
        return {.runJob = [this](std::function<void()> job) { jobs.push_back(std::move(job)); }};
    }

    void runJobs() {
        for (const auto& job : std::exchange(jobs, {})) job();
    }

    static inline PFN_vkCreateGraphicsPipelines real = nullptr;
    static inline std::atomic<int> vertexStages, pixelStages, optimisedLinks;
    static inline bool refuses = false;
    Device own = valueOf(Device::create({.validation = true}));
    Strip strip{own};
    std::vector<std::function<void()>> jobs;
};

Program scaled(int factor) {
    return linkGroups("float Value = 1;", fmt::format("Value * {}", factor));
}

/// Draws a triangle at depth `z` over one pixel of a target that has depth, and returns the colour and the depth.
std::pair<float, float> drawDepth(PipelineState state, float z,
                                  const std::function<void(VkCommandBuffer)>& before = {}) {
    state.colourTargets = {{VK_FORMAT_R32G32B32A32_SFLOAT}};
    state.depthFormat = VK_FORMAT_D32_SFLOAT;
    LiveProgram program(valueOf(Pipeline::create(device(), link(R"(shader Test { float Z;
        stream uint Corner : SV_VertexID; stream float4 Clip : SV_Position; stream float4 Target : SV_Target0;
        void VSMain() { streams.Clip = float4(streams.Corner == 1 ? 9 : -3, streams.Corner == 2 ? 9 : -3, Z, 1); }
        void PSMain() { streams.Target = float4(1, 0, 0, 0); } };)"),
                                                 state)));
    requireNoErrors(program.parameters().set("Test.Z", z));
    const runtime::RenderTarget target(device(), state, {1, 1});
    requireNoErrors(device().submit([&](Frame& frame) {
        target.begin(frame, {});
        requireNoErrors(program.bind(frame));
        if (before) before(frame.commands());
        functionsOf(device()).vkCmdDraw(frame.commands(), 3, 1, 0, 0);
        target.end(frame);
    }));
    std::pair<float, float> result;
    std::memcpy(&result.first, valueOf(target.colour(0).read(device())).data(), sizeof(float));
    if (state.samples == 1)
        std::memcpy(&result.second, valueOf(target.depth().value().read(device())).data(), sizeof(float));
    checkNoMessages();
    return result;
}

}  // namespace

TEST_CASE_FIXTURE(CompileSpy,
                  "one composition added 200 times is one pipeline with 200 values, and all follow an edit") {
    ShaderLibrary library;
    library.setSource("Test.sdsl",
                      shaderOf("cbuffer A { float First = 0; } cbuffer B { float Value; }", "First + Value"));
    Reloader reloader(own, library, {.watchFiles = false});
    std::vector<std::shared_ptr<LiveProgram>> instances;
    const auto add = [&] {
        instances.push_back(valueOf(reloader.add({.input = "Test"}, Strip::state())));
        requireNoErrors(instances.back()->parameters().set("Test.Value", static_cast<float>(instances.size())));
    };
    const auto check = [&](float factor) {
        Row expected;
        for (size_t i = 1; i <= instances.size(); ++i) expected.push_back(factor * static_cast<float>(i));
        const CommandSpy spy(own, /*forwards=*/true);
        strip.submit(
            [&](Recorder& recorder) {
                recorder.frame.skipRepeatedBinds();
                for (const auto& instance : instances) recorder.draw(*instance);
            },
            expected);
        CHECK(CommandSpy::take().pipelineBinds == 1);
    };
    while (instances.size() < 200) add();
    check(1);
    CHECK(pixelStages == 1);

    // The buffer keeps its binding, which a first link of this text would not give it.
    library.setSource("Test.sdsl", shaderOf("cbuffer B { float Value; }", "Value * 2"));
    reloader.reload();
    CHECK(nextReport(reloader).swaps.size() == 200);
    add();
    check(2);
    CHECK(pixelStages == 2);

    library.setSource("Other.sdsl", shaderOf("", "0.5", "Other"));
    reloader.change(*instances[0], {.input = "Other"});
    CHECK(nextReport(reloader).swaps.size() == 1);
    CHECK(strip.draw([&](Recorder& recorder) { recorder.draw(*instances[0]), recorder.draw(*instances[1]); }) ==
          Row{0.5, 4});
}

TEST_CASE("equal programs share a pipeline only if their states are equal") {
    const Program program = scaled(2);
    const auto create = [&](const std::function<void(PipelineState&)>& change) {
        PipelineState state = Strip::state();
        change(state);
        return valueOf(Pipeline::create(device(), program, state));
    };
    const Pipeline plain = create([](PipelineState&) {});
    CHECK(valueOf(Pipeline::create(device(), scaled(2), Strip::state())).handle() == plain.handle());
    CHECK(create([](PipelineState& state) { state.cullMode = VK_CULL_MODE_BACK_BIT; }).handle() != plain.handle());
    CHECK(create([](PipelineState& state) { state.colourTargets[0].blend.colorWriteMask = 1; }).handle() !=
          plain.handle());
    CHECK(create([](PipelineState& state) { state.depthBias = DepthBias(); }).handle() != plain.handle());
    CHECK(create([](PipelineState& state) { state.hooks = std::make_shared<CreateInfoHooks>(); }).handle() !=
          plain.handle());
    checkNoMessages();
}

TEST_CASE_FIXTURE(CompileSpy, "the builder leaves the driver to the host's jobs, and values can be set meanwhile") {
    PipelineBuilder builder(own, withJobs());
    LiveProgram program(valueOf(builder.add(scaled(2), Strip::state())));
    CHECK(builder.add(scaled(3), Strip::state()));  // Nobody keeps this one.
    CHECK(program.parameters().set("Test.Value", 4.0F).empty());
    CHECK(!program.pipeline().isReady());
    CHECK(builder.pendingCount() == 1);
    requireNoErrors(own.submit([&](Frame& frame) { CHECK(program.bind(frame).at(0).code == "pipeline-pending"); }));
    CHECK(pixelStages == 0);
    runJobs();
    CHECK(program.pipeline().isReady());
    CHECK(builder.pendingCount() == 0);
    CHECK(pixelStages == 1);
    CHECK(strip.draw(program) == Row{8});

    CHECK(builder.add(scaled(2), {.colourTargets = {{VK_FORMAT_R32_UINT}}}).diagnostics.at(0).code ==
          "pipeline-mismatch");
    refuses = true;
    LiveProgram refused(valueOf(builder.add(scaled(4), Strip::state())));
    CHECK(onlyMessage(refused.pipeline().wait()) == "cannot create a graphics pipeline: out of memory");
    requireNoErrors(own.submit([&](Frame& frame) { CHECK(refused.bind(frame).at(0).code == "vulkan-failure"); }));
}

TEST_CASE_FIXTURE(CompileSpy, "a builder finishes what is still held when it goes, and a late job does nothing") {
    std::optional<PipelineBuilder> builder(std::in_place, own, withJobs());
    const Pipeline pipeline = valueOf(builder->add(scaled(2), Strip::state()));
    builder.reset();
    CHECK(pipeline.isReady());
    runJobs();
    CHECK(pixelStages == 1);
}

TEST_CASE_FIXTURE(CompileSpy, "threads: the builder compiles a stage that programs share once") {
    constexpr int kCount = 6;
    PipelineBuilder builder(own, {.threads = 3});
    std::vector<LiveProgram> programs;
    for (int i = 1; i <= kCount; ++i) programs.emplace_back(valueOf(builder.add(scaled(i), Strip::state())));
    builder.wait();
    CHECK(pixelStages == kCount);
    CHECK(vertexStages == (functionsOf(own).linksLibrariesFast ? 1 : kCount));
    CHECK(strip.draw([&](Recorder& recorder) {
        for (LiveProgram& program : programs) recorder.draw(program);
    }) == Row{1, 2, 3, 4, 5, 6});
}

TEST_CASE_FIXTURE(CompileSpy,
                  "on a GPU a later job optimises a pipeline of libraries, while the first goes on drawing") {
    if (!functionsOf(own).linksLibrariesFast) {
        MESSAGE("not run, as the device has no pipeline libraries");
        return;
    }
    functionsOf(own).properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    PipelineBuilder builder(own, withJobs());
    LiveProgram program(valueOf(builder.add(scaled(7), Strip::state())));
    runJobs();
    VkPipeline first = program.pipeline().handle();
    CHECK(strip.draw([&](Recorder& recorder) {
        recorder.frame.skipRepeatedBinds();
        recorder.draw(program);
        CHECK(optimisedLinks == 0);
        runJobs();
        recorder.draw(program);
    }) == Row{7, 7});
    CHECK(optimisedLinks == 1);
    CHECK(program.pipeline().handle() != first);
}

TEST_CASE_FIXTURE(CompileSpy, "a program that a reloader adds in the background follows edits") {
    ShaderLibrary library;
    library.setSource("Test.sdsl", shaderOf("float Value;", "Value"));
    Reloader reloader(own, library, {.watchFiles = false, .builder = withJobs()});
    const auto program = valueOf(reloader.addInBackground({.input = "Test"}, Strip::state()));
    requireNoErrors(program->parameters().set("Test.Value", 3.0F));
    CHECK(pixelStages == 0);
    runJobs();
    CHECK(strip.draw(*program) == Row{3});
    library.setSource("Test.sdsl", shaderOf("float Value;", "Value * 2"));
    reloader.reload();
    requireNoErrors(nextReport(reloader).diagnostics);
    CHECK(strip.draw(*program) == Row{6});
}

TEST_CASE("a saved pipeline cache loads, and a damaged or foreign one is ignored") {
    const std::vector<std::byte> saved = valueOf(device().savePipelineCache());
    const Device lent = lentDevice();
    CHECK(lent.loadPipelineCache(saved));
    for (size_t i = 0; i < saved.size(); i += 1 + i / 16) {
        std::vector<std::byte> damaged = saved;
        damaged[i] ^= std::byte{1};
        CHECK(!lent.loadPipelineCache(damaged));
        CHECK(!lent.loadPipelineCache(std::span(saved).first(i)));
    }
    ++functionsOf(lent).properties.driverVersion;
    CHECK(!lent.loadPipelineCache(saved));
    checkNoMessages();
}

TEST_CASE("the host's pipeline cache is the one that the driver gets") {
    static VkPipelineCache given;
    VkPipelineCache hosts = device().state()->pipelineCache;
    const Device lent = lentDevice({.pipelineCache = hosts});
    functionsOf(lent).vkCreateGraphicsPipelines = [](auto on, auto cache, auto... rest) {
        return functionsOf(device()).vkCreateGraphicsPipelines(on, given = cache, rest...);
    };
    CHECK(Pipeline::create(lent, scaled(2), Strip::state()));
    CHECK(given == hosts);
}

TEST_CASE("depth bias, depth clamp, alpha to coverage and the polygon mode take effect") {
    CHECK(drawDepth({}, 0.5) == std::pair{1.0F, 0.5F});
    CHECK(drawDepth({.depthBias = DepthBias{.constant = 1 << 20}}, 0.5).second > 0.52);
    CHECK(drawDepth({.depthBias = DepthBias{.constant = 1 << 20, .clamp = 0.01F}}, 0.5).second ==
          doctest::Approx(0.51));
    CHECK(drawDepth({}, -0.5) == std::pair{0.0F, 1.0F});
    CHECK(drawDepth({.depthClamp = true}, -0.5) == std::pair{1.0F, 0.0F});
    CHECK(drawDepth({.samples = VK_SAMPLE_COUNT_4_BIT}, 0.5).first == 1);
    CHECK(drawDepth({.samples = VK_SAMPLE_COUNT_4_BIT, .alphaToCoverage = true}, 0.5).first == 0);
    CHECK(drawDepth({.polygonMode = VK_POLYGON_MODE_POINT}, 0.5).first == 0);
}

TEST_CASE("the host sets dynamic state, and has the last word on the create info") {
    const runtime::Gpu& gpu = functionsOf(device());
    const auto setBias =
        reinterpret_cast<PFN_vkCmdSetDepthBias>(gpu.vkGetDeviceProcAddr(gpu.device, "vkCmdSetDepthBias"));
    const auto bias = [&](VkCommandBuffer commands) { setBias(commands, 1 << 20, 0.01F, 0); };
    CHECK(drawDepth({.dynamicStates = {VK_DYNAMIC_STATE_DEPTH_BIAS, VK_DYNAMIC_STATE_VIEWPORT}}, 0.5, bias).second ==
          doctest::Approx(0.51));

    const VkPipelineDepthStencilStateCreateInfo noTests{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
    const auto hooks = std::make_shared<CreateInfoHooks>();
    hooks->graphics = [&](VkGraphicsPipelineCreateInfo& info) { info.pDepthStencilState = &noTests; };
    CHECK(drawDepth({.hooks = hooks}, 0.5) == std::pair{1.0F, 1.0F});
}

TEST_CASE("a view mask draws each view to its layer") {
    PipelineState state = Strip::state();
    state.viewMask = 0b101;
    LiveProgram program = programOf("stream uint View : SV_ViewID;", "streams.View + 1", state);
    const Texture layers = valueOf(Texture::create(
        device(),
        {.format = Strip::kFormat, .isLayered = true, .layers = 3, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
    requireNoErrors(device().submit([&](Frame& frame) {
        const VkRenderingAttachmentInfo colour{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, nullptr, layers.view(),
                                               VK_IMAGE_LAYOUT_GENERAL};
        const VkRenderingInfo info{
            VK_STRUCTURE_TYPE_RENDERING_INFO, nullptr, 0, {{}, {1, 1}}, 1, state.viewMask, 1, &colour};
        functionsOf(device()).vkCmdBeginRendering(frame.commands(), &info);
        Recorder(frame, 0).draw(program);
        functionsOf(device()).vkCmdEndRendering(frame.commands());
    }));
    Row drawn(3);
    std::memcpy(drawn.data(), valueOf(layers.read(device())).data(), 3 * sizeof(float));
    // Debian's lavapipe fills only the first layer here. The validation layer still compares the two masks.
    CHECK(drawn[0] == 1);
    if (isNewLavapipe()) CHECK(drawn == Row{1, 0, 3});
    checkNoMessages();
}

TEST_CASE("state that the device or the topology does not allow is refused") {
    const VkDeviceCreateInfo nothing{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
    const Device bare = valueOf(Device::adopt(device().handles(), &nothing));
    const auto refusalOf = [&](const PipelineState& state) {
        return onlyMessage(Pipeline::create(bare, scaled(1), state).diagnostics);
    };
    CHECK(refusalOf({.depthClamp = true}) == "clamping depth needs 'depthClamp', which the device lacks");
    CHECK(refusalOf({.viewMask = 3}) == "a view mask needs 'multiview', which the device lacks");
    CHECK(refusalOf({.primitiveRestart = true}) == "'primitiveRestart' needs a strip or a fan as the topology");
}

}  // namespace spvmix::test
