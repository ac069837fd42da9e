// Runs the code of docs/embedding.md on a device that stands for the host's.
#include "embedding_guide.inc"
#include "tests/runtime/host.h"

namespace spvmix::test {

TEST_CASE("the embedding guide draws, and switches material") {
    constexpr Float4x4 kIdentity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    checkValid(valueOf(linkBrick(library)));

    const Texture hostTexture = solid(all(9));
    requireNoErrors(device().submit([](Frame&) {}));
    const DeviceHandles& handles = device().handles();
    const Device adopted = valueOf(adopt(handles.getInstanceProcAddr, handles.instance, handles.physicalDevice,
                                         handles.device, handles.queue, handles.queueFamily));
    {
        Host host(adopted);
        Reloader reloader(adopted, library);
        Mesh mesh{valueOf(addMaterial(reloader, Host::kFormat))};
        Parameters& parameters = mesh.material->parameters();
        mesh.worldKey = parameters.handle("Transform.World");
        mesh.world = kIdentity;
        requireNoErrors(parameters.set("Viewer.ViewProjection", kIdentity));
        std::string log;
        const auto draw = [&] {
            return host.draw(
                [&](Frame& frame, VkCommandBuffer commands) { log += beginFrame(reloader, frame, commands); },
                [&](Frame& frame) { REQUIRE(bindMesh(frame, mesh)); });
        };
        requireNoErrors(paint(parameters, {1, 2, 3, 4}));
        CHECK(draw() == Float4{1, 2, 3, 4});

        requireNoErrors(setBrickMap(parameters, hostTexture.view(), hostTexture.description()));
        switchToBrick(reloader, *mesh.material);
        awaitReport(reloader);
        CHECK(draw() == all(9));
        CHECK_MESSAGE(log.find("Brick.Map") != std::string::npos, log);
    }
    checkNoMessages();
}

}  // namespace spvmix::test
