// Runs the code of docs/texture-programs.md.
#include "tests/runtime/textures/fixture.h"
#include "texture-programs_guide.inc"

namespace spvmix::test {

TEST_CASE("the texture programs guide lights a screen") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    TextureScheduler scheduler(device(), library);
    Host host;
    LiveProgram material(host.pipeline(
        pixelShader("[Link(\"Console.EmissiveMap\")] Texture2D Map;", "round(Map.Load(int3(100, 0, 0)) * 100)")));
    const TextureProgram screen = valueOf(addScreen(scheduler));
    CHECK(screen.diagnostics().empty());
    CHECK(putOnConsole(screen, material.parameters()).empty());
    const auto draw = [&](double seconds) {
        return host.draw(
            [&](Frame& frame, VkCommandBuffer commands) {
                CHECK(startFrame(scheduler, frame, commands, seconds).empty());
            },
            [&](Frame& frame) { requireNoErrors(material.bind(frame)); });
    };
    CHECK(draw(0) == Float4{0, 0, 0, 100});
    CHECK(draw(1.5) == Float4{3, 100, 32, 100});

    const TextureProgram checker = valueOf(bakeChecker(scheduler));
    CHECK(scheduler.tick(0).empty());
    CHECK(pixelOf(checker, 8, 16) == Bytes{255, 255, 255, 255});
    checkNoMessages();
}

}  // namespace spvmix::test
