// Runs the code of docs/embedding.md on a device that stands for the host's.
#include <spvmix/variant_build.h>

#include "embedding_guide.inc"
#include "tests/runtime/host.h"

namespace spvmix::test {
namespace {

Float4 drawAsTheGuideDoes(Host& host, const Renderer& renderer, LiveProgram& material) {
    constexpr Float4x4 kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    return host.draw(
        [&](Frame& frame, VkCommandBuffer commands) { requireNoErrors(renderer.begin(frame, commands, kIdentity)); },
        [&](Frame& frame) { REQUIRE(renderer.bind(frame, material, kIdentity)); });
}

}  // namespace

TEST_CASE("the embedding guide draws instances from a pack") {
    const BuildResult built = buildVariants({.libraries = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    const auto fragments = valueOf(loadFragments(built.pack.value()));
    {
        const Renderer renderer{valueOf(adopt(device().handles(), nullptr))};
        PipelineBuilder builder(renderer.device);
        const Pipeline pipeline = valueOf(addPaint(renderer.device, ShaderMixer(*fragments), builder, Host::kFormat));
        LiveProgram painted(pipeline), plain(pipeline);
        requireNoErrors(paint(painted.parameters(), {1, 2, 3, 4}));
        builder.wait();
        Host host(renderer.device);
        CHECK(drawAsTheGuideDoes(host, renderer, painted) == Float4{1, 2, 3, 4});
        CHECK(drawAsTheGuideDoes(host, renderer, plain) == Float4{0.5F, 0.5F, 0.5F, 1});
    }
    checkNoMessages();
}

TEST_CASE("the embedding guide links from source, and switches material") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    checkValid(valueOf(linkInput(LibrarySnapshot(library), "Unlit")));

    const Texture hostTexture = solid(all(9));
    requireNoErrors(device().submit([](Frame&) {}));
    {
        const Renderer renderer{valueOf(adopt(device().handles(), nullptr))};
        Host host(renderer.device);
        Reloader reloader(renderer.device, library);
        const auto material = valueOf(addEditablePaint(reloader, Host::kFormat));
        requireNoErrors(paint(material->parameters(), {1, 2, 3, 4}));
        CHECK(drawAsTheGuideDoes(host, renderer, *material) == Float4{1, 2, 3, 4});

        requireNoErrors(setBrickMap(material->parameters(), hostTexture.view(), hostTexture.description()));
        switchToBrick(reloader, *material);
        awaitReport(reloader);
        const std::string log = applyEdits(reloader);
        CHECK_MESSAGE(log.find("Brick.Map") != std::string::npos, log);
        CHECK(drawAsTheGuideDoes(host, renderer, *material) == all(9));
    }
    checkNoMessages();
}

}  // namespace spvmix::test
