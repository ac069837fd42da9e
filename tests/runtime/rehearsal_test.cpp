// Lavapipe writes a file for each piece of machine code that it makes, which tells without a clock who made it.
#include "runtime/reload/rehearsal.h"

#include <cstdlib>

#include "tests/runtime/host.h"

namespace spvmix::test {
namespace {

struct RehearsedEdit {
    std::string before;
    std::string after;
    std::function<void(const Device&, Parameters&)> setUp;
    /// Draws once, and checks what the program gave.
    std::function<void(const Device&, LiveProgram&, bool isEdited)> draw;
    PipelineState state = Host::state();
};

enum class Until { FirstDraw, Swap, DrawAfterSwap };

size_t piecesOfCode(const RehearsedEdit& edit, Until until) {
    const TemporaryFolder cache;
    setenv("MESA_SHADER_CACHE_DIR", cache.path().c_str(), 1);
    std::shared_ptr<runtime::MessageLog> messages;
    {
        const Device own = valueOf(Device::create({.validation = true}));
        messages = own.state()->gpu->messages;
        ShaderLibrary library;
        library.setSource("Test.sdsl", edit.before);
        Reloader reloader(own, library, {.watchFiles = false});
        const auto program = valueOf(reloader.add({.input = "Test", .supplyVertexStage = true}, edit.state));
        edit.setUp(own, program->parameters());
        edit.draw(own, *program, false);
        if (until >= Until::Swap) {
            library.setSource("Test.sdsl", edit.after);
            reloader.reload();
            CHECK(nextReport(reloader).swaps.size() == 1);
        }
        if (until == Until::DrawAfterSwap) edit.draw(own, *program, true);
    }
    unsetenv("MESA_SHADER_CACHE_DIR");
    for (const std::string& message : messages->take()) FAIL_CHECK(message);
    const std::filesystem::recursive_directory_iterator entries(cache.path());
    return std::count_if(begin(entries), end(entries), [](const auto& entry) { return entry.is_regular_file(); });
}

void checkRehearsed(const RehearsedEdit& edit) {
    if (!runtime::gainsByRehearsal(*device().state()->gpu)) {
        MESSAGE("this driver needs no rehearsal");
        return;
    }
    const size_t atSwap = piecesOfCode(edit, Until::Swap);
    CHECK(atSwap > piecesOfCode(edit, Until::FirstDraw));
    CHECK(atSwap == piecesOfCode(edit, Until::DrawAfterSwap));
}

auto expectPixels(float before, float after) {
    return [=](const Device& own, LiveProgram& program, bool isEdited) {
        CHECK(Host(own).draw(program)[0] == doctest::Approx(isEdited ? after : before));
    };
}

}  // namespace

TEST_CASE("rehearsal: the first draw makes no code for the host's textures, samplers and texel buffers") {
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
                    setUp, expectPixels(1, 3)});
}

TEST_CASE("rehearsal: the first draw makes no code for the uniforms that lavapipe folds in") {
    const auto loop = [](int factor) {
        std::string members = "int Count; float Gain = 1; float Sum() { float s = 0; for (int i = 0; i < Count; ++i) {";
        for (int term = 0; term < 40; ++term) members += fmt::format(" s = max(s, min(Gain * (i + {}), 50));", term);
        return pixelShader(members + " } return s; }", fmt::format("Sum() * {}", factor));
    };
    const auto setUp = [](const Device&, Parameters& parameters) { requireNoErrors(parameters.set("Test.Count", 3)); };
    checkRehearsed({loop(1), loop(2), setUp, expectPixels(41, 82)});
}

TEST_CASE("rehearsal: the first dispatch makes no code") {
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
    const runtime::Rehearsal rehearsal{program, Host::state(), {}, {{0, 0, compressed}}};
    CHECK(runtime::rehearse(*device().state()->gpu, {&rehearsal, 1}).empty());
    checkNoMessages();
}

}  // namespace spvmix::test
