// Lavapipe writes a file for each piece of machine code that it makes, which tells without a clock who made it.
#include "runtime/rehearsal/warm_up_draw.h"

#include <spvmix/texture_program.h>

#include <cstdlib>

#include "runtime/reload/batch_queue.h"
#include "tests/runtime/host.h"
#include "tests/support/system.h"

namespace spvmix::test {
namespace {

struct RehearsedEdit {
    std::string before;
    std::string after;
    std::function<void(const Device&, Parameters&)> setUp;
    /// Draws once, and checks what the program gave.
    std::function<void(const Device&, LiveProgram&, bool isEdited)> draw;
    PipelineState state = Host::state();
    size_t newTextureReads = 0;
};

enum class Until { FirstDraw, Swap, DrawAfterSwap };

using RehearsedRun = std::function<void(const Device&, Until)>;

size_t piecesOfCode(const RehearsedRun& run, Until until) {
    const TemporaryFolder cache;
    test::setVariable("MESA_SHADER_CACHE_DIR", cache.path().c_str());
    std::shared_ptr<runtime::MessageLog> messages;
    {
        const Device own = valueOf(Device::create({.validation = true}));
        messages = own.state()->gpu->messages;
        run(own, until);
    }
    test::setVariable("MESA_SHADER_CACHE_DIR", nullptr);
    for (const std::string& message : messages->take()) FAIL_CHECK(message);
    const std::filesystem::recursive_directory_iterator entries(cache.path());
    return std::count_if(begin(entries), end(entries), [](const auto& entry) { return entry.is_regular_file(); });
}

bool needsRehearsal() {
    if (runtime::gainsByRehearsal(*device().state()->gpu)) return true;
    MESSAGE("this driver needs no rehearsal");
    return false;
}

/// A new lavapipe makes the code of each kind of texture read only when a pixel first runs it, which no rehearsal does.
void checkRun(const RehearsedRun& run, size_t newTextureReads = 0) {
    if (!needsRehearsal()) return;
    const size_t atSwap = piecesOfCode(run, Until::Swap);
    CHECK(atSwap > piecesOfCode(run, Until::FirstDraw));
    const size_t afterDraw = piecesOfCode(run, Until::DrawAfterSwap);
    CHECK(afterDraw >= atSwap);
    CHECK(afterDraw <= atSwap + (isNewLavapipe() ? newTextureReads : 0));
}

void swapTo(const std::string& source, ShaderLibrary& library, Reloader& reloader) {
    library.setSource("Test.sdsl", source);
    reloader.reload();
    const ReloadReport report = nextReport(reloader);
    CHECK(toText(report.diagnostics) == "");
    CHECK(report.swaps.size() == 1);
}

void checkRehearsed(const RehearsedEdit& edit) {
    checkRun(
        [&](const Device& own, Until until) {
            ShaderLibrary library;
            library.setSource("Test.sdsl", edit.before);
            Reloader reloader(own, library, {.watchFiles = false});
            const auto program = valueOf(reloader.add({.input = "Test", .supplyVertexStage = true}, edit.state));
            edit.setUp(own, program->parameters());
            edit.draw(own, *program, false);
            if (until >= Until::Swap) swapTo(edit.after, library, reloader);
            if (until == Until::DrawAfterSwap) edit.draw(own, *program, true);
        },
        edit.newTextureReads);
}

Diagnostics rehearseOnly(const std::vector<runtime::WarmUpDraw>& rehearsals) {
    return runtime::rehearse(*device().state()->gpu, rehearsals);
}

auto expectPixels(float before, float after) {
    return [=](const Device& own, LiveProgram& program, bool isEdited) {
        CHECK(Host(own).draw(program)[0] == doctest::Approx(isEdited ? after : before));
    };
}

}  // namespace

// Wine does not pass on the variable that names the cache.
TEST_CASE("rehearsal: the first draw makes no code for the host's textures, samplers and texel buffers" *
          doctest::skip(kIsWindows)) {
    const auto setUp = [](const Device& own, Parameters& parameters) {
        const std::array<uint8_t, 4> white{255, 255, 255, 255};
        const auto texel = std::as_bytes(std::span(white));
        const TextureDescription odd{.format = VK_FORMAT_R8G8B8A8_SRGB, .size = {12, 16, 1}, .mips = 4};
        const TextureDescription layered{.size = {8, 8, 1}, .isLayered = true, .layers = 5};
        requireNoErrors(parameters.set("Test.Old", valueOf(Texture::create(own, odd, texel))));
        // The first program has none of these.
        requireNoErrors(parameters.set("Test.Layers", valueOf(Texture::create(own, layered, texel))));
        requireNoErrors(parameters.set("Test.Texels", valueOf(Buffer::create(own, texel, VK_FORMAT_R8G8B8A8_UNORM))));
        requireNoErrors(parameters.set("Test.S", SamplerState{.filter = 0, .address = {2, 1, 2}}));
    };
    checkRehearsed({pixelShader("Texture2D Old;", "Old.Load(0)"),
                    pixelShader("Texture2D Renamed; Texture2DArray Layers; Buffer<float4> Texels; SamplerState S;",
                                "Renamed.Sample(S, 0) + Layers.Sample(S, 0) + Texels[0]"),
                    setUp, expectPixels(1, 3), Host::state(), /*newTextureReads=*/3});
}

TEST_CASE("rehearsal: the first draw makes no code for the uniforms that lavapipe folds in" *
          doctest::skip(kIsWindows)) {
    const auto loop = [](int factor) {
        std::string members = "int Count; float Gain = 1; float Sum() { float s = 0; for (int i = 0; i < Count; ++i) {";
        for (int term = 0; term < 40; ++term) members += fmt::format(" s = max(s, min(Gain * (i + {}), 50));", term);
        return pixelShader(members + " } return s; }", fmt::format("Sum() * {}", factor));
    };
    const auto setUp = [](const Device&, Parameters& parameters) { requireNoErrors(parameters.set("Test.Count", 3)); };
    checkRehearsed({loop(1), loop(2), setUp, expectPixels(41, 82)});
}

TEST_CASE("rehearsal: the first dispatch makes no code" * doctest::skip(kIsWindows)) {
    const auto filler = [](int value) {
        return fmt::format(
            "shader Test {{ RWStructuredBuffer<int> Out; [numthreads(1, 1, 1)] void CSMain() {{ Out[0] = {}; }} }};",
            value);
    };
    const auto dispatch = [](const Device& own, LiveProgram& program, bool isEdited) {
        const Buffer out = valueOf(Buffer::create(own, std::array<std::byte, 4>{}));
        requireNoErrors(program.parameters().set("Test.Out", out));
        requireNoErrors(own.submit([&](Frame& frame) {
            requireNoErrors(program.bind(frame));
            own.state()->gpu->vkCmdDispatch(frame.commands(), 1, 1, 1);
        }));
        CHECK(std::to_integer<int>(out.bytes()[0]) == (isEdited ? 2 : 1));
    };
    checkRehearsed({filler(1), filler(2), [](const Device&, Parameters&) {}, dispatch, {}});
}

TEST_CASE("rehearsal: a compressed texture, which only a host can fill, has a valid stand-in") {
    const TextureDescription compressed{.format = VK_FORMAT_BC1_RGBA_UNORM_BLOCK, .size = {8, 8, 1}};
    CHECK(messageOf(Texture::create(device(), compressed).diagnostics) ==
          "a compressed texture cannot be filled here; wrap one of the host's");
    const Program program = link(pixelShader("Texture2D Map;", "Map.Load(0)"), {}, {.supplyVertexStage = true});
    CHECK(rehearseOnly({{program, Host::state(), {{.bindings = {{0, 0, compressed}}}}}}).empty());
    checkNoMessages();
}

TEST_CASE("rehearsal: a host's texture that is described in part has a valid stand-in") {
    const Program program = link(pixelShader("Texture2D Mips; TextureCube Sky; Texture2D Depth; SamplerState S;",
                                             "Mips.Load(0) + Sky.Sample(S, 1) + Depth.Load(0)"),
                                 {}, {.supplyVertexStage = true});
    LiveProgram live(valueOf(Pipeline::create(device(), program, Host::state())));
    const auto wrap = [&](std::string_view key, const TextureDescription& description) {
        requireNoErrors(
            live.parameters().set(key, Texture::wrap(VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL, description)));
    };
    wrap("Test.Mips", {.mips = 9});
    wrap("Test.Sky", {.shape = TextureShape::Cube});
    wrap("Test.Depth", {.format = VK_FORMAT_D32_SFLOAT_S8_UINT});
    CHECK(toText(rehearseOnly({runtime::planRehearsal(live, live.pipeline(), Host::state())})) == "");
    checkNoMessages();
}

TEST_CASE("rehearsal: targets may have gaps, stencil without depth, and integers of several samples") {
    if (!needsRehearsal()) return;
    const Program program = link(pixelShader("", "1"), {}, {.supplyVertexStage = true});
    std::vector<runtime::WarmUpDraw> rehearsals(4, {program, Host::state(), {{}}});
    rehearsals[0].state.colourTargets.push_back({VK_FORMAT_UNDEFINED});
    rehearsals[1].state.stencilFormat = VK_FORMAT_S8_UINT;
    rehearsals[2].state.stencilFormat = VK_FORMAT_D32_SFLOAT_S8_UINT;
    rehearsals[3].state.colourTargets.push_back({VK_FORMAT_R32_UINT});
    rehearsals[3].state.samples = VK_SAMPLE_COUNT_4_BIT;
    CHECK(toText(rehearseOnly(rehearsals)) == "");
    checkNoMessages();
}

TEST_CASE("rehearsal: one that fails is a warning, and the next still runs") {
    const Program program = link(pixelShader("", "1"), {}, {.supplyVertexStage = true});
    std::vector<runtime::WarmUpDraw> rehearsals(2, {program, Host::state(), {{}}});
    rehearsals[0].state.vertexAttributes.clear();
    rehearsals[1].state.colourTargets = {{VK_FORMAT_R32_UINT}};
    const Diagnostics warnings = rehearseOnly(rehearsals);
    CHECK(warnings.size() == 2);
    CHECK_FALSE(hasErrors(warnings));
}

TEST_CASE("rehearsal: the first evaluation makes no code for any texture program's inputs" *
          doctest::skip(kIsWindows)) {
    checkRun([](const Device& own, Until until) {
        ShaderLibrary library;
        library.setSource("Test.sdsl", pixelShader("Texture2D Map;", "Map.Load(0)"));
        Reloader reloader(own, library, {.watchFiles = false});
        TextureScheduler scheduler(own, library, &reloader);
        std::vector<TextureProgram> programs;
        for (const VkFormat format : {VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_R32_SFLOAT}) {
            programs.push_back(valueOf(scheduler.add({.file = "Test"}, {.width = 1, .height = 1})));
            requireNoErrors(programs.back().setTexture("Map", valueOf(Texture::create(own, {.format = format}))));
        }
        valueOf(scheduler.add({.file = "Test"}));  // One that has gone is left out.
        requireNoErrors(scheduler.tick(0));
        if (until >= Until::Swap) swapTo(pixelShader("Texture2D Map;", "1 - Map.Load(0)"), library, reloader);
        if (until != Until::DrawAfterSwap) return;
        requireNoErrors(scheduler.tick(1));
        for (const TextureProgram& program : programs) CHECK(program.evaluations() == 2);
    });
}

TEST_CASE("rehearsal: of the edits that are waiting, only the last is drawn, and all are swapped at once") {
    const auto swapThrough = [](const std::vector<std::string>& sources) -> RehearsedRun {
        return [=](const Device& own, Until until) {
            const Host host(own);
            Pipeline pipeline = host.pipeline(pixelShader("", "0"));
            const auto live = std::make_shared<LiveProgram>(pipeline);
            runtime::BatchQueue queue(own);
            for (const std::string& source : sources) {
                pipeline = host.pipeline(source, &pipeline);
                queue.push({.entries = {{live, pipeline, Host::state()}}});
            }
            awaitReport(queue);
            CHECK(queue.update().size() == sources.size());
            if (until == Until::DrawAfterSwap) CHECK(Host(own).draw(*live) == all(15));
        };
    };
    if (!needsRehearsal()) return;
    const auto version = [](int gain, int factor) {
        return pixelShader(fmt::format("float Gain = {};", gain), fmt::format("Gain * {}", factor));
    };
    // The last has the code of the one before it.
    const RehearsedRun burst = swapThrough({version(1, 2), version(1, 4), version(1, 3), version(5, 3)});
    const size_t forOne = piecesOfCode(swapThrough({version(5, 3)}), Until::Swap);
    CHECK(piecesOfCode(burst, Until::Swap) == forOne);
    CHECK(piecesOfCode(burst, Until::DrawAfterSwap) == forOne);
}

}  // namespace spvmix::test
