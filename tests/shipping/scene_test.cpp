// The sample game, from its pack alone.
#include <doctest/doctest.h>
#include <spvmix/variant_build.h>

#include <algorithm>
#include <array>

#include "samples/scene/scene.h"
#include "tests/support/support.h"

namespace spvmix::test {

TEST_CASE("the scene has shadows and each instance's colour, and one value of the view reaches every material") {
    using scene::Scene;
    const BuildResult built = buildVariants({.inputs = {SPVMIX_SOURCE_DIR "/samples/scene/manifest.json"}});
    CHECK(toText(built.diagnostics) == "");
    const auto fragments = valueOf(loadFragments(built.pack.value()));
    const ShaderMixer mixer(*fragments);
    Scene scene(device(), mixer, valueOf(parseHostLayout(readFile(SPVMIX_SOURCE_DIR "/samples/scene/layout.json"))));
    scene.waitForPipelines();

    std::vector<std::byte> texels;
    const auto render = [&] {
        requireNoErrors(device().submit([&](Frame& frame) { scene.record(frame); }));
        texels = valueOf(scene.picture().read(device()));
    };
    const Float4x4 camera =
        scene::perspectiveFrom({0, 10, 13}, 3.3F, static_cast<float>(Scene::kWidth) / Scene::kHeight);
    const auto colourAt = [&](const Float3& place) {
        const auto clip = [&](size_t i) {
            return place[0] * camera[0][i] + place[1] * camera[1][i] + place[2] * camera[2][i] + camera[3][i];
        };
        const auto x = static_cast<size_t>((clip(0) / clip(3) + 1) / 2 * Scene::kWidth);
        const auto y = static_cast<size_t>((clip(1) / clip(3) + 1) / 2 * Scene::kHeight);
        const auto channel = [&](size_t i) { return std::to_integer<int>(texels.at((y * Scene::kWidth + x) * 4 + i)); };
        return std::array{channel(0), channel(1), channel(2)};
    };
    const auto topOf = [&](int column, int row) {
        return colourAt({static_cast<float>(column) - 5.5F, 0.76F, static_cast<float>(row) - 4.5F});
    };
    const Float3 openGround{6.7F, 0, 0};
    const Float3 shadedGround{6.05F, 0, 0.3F};

    render();
    CHECK(colourAt(shadedGround)[0] + 40 < colourAt(openGround)[0]);
    for (int column = 0; column < 12; ++column) {
        // The rainbow of each column starts at red, and passes green and blue.
        for (const int strongest : {0, 1, 2}) {
            const int row = (strongest * 7) / 2;
            INFO(column, " ", row);
            const std::array colour = topOf(column, row);
            CHECK(std::max_element(colour.begin(), colour.end()) - colour.begin() == strongest);
        }
    }

    requireNoErrors(scene.view().set("StudioSky.SkyBrightness", 0.0F));
    requireNoErrors(scene.view().set("Sun.Colour", Float3{1, 0, 0}));
    render();
    CHECK(colourAt(shadedGround) == std::array{0, 0, 0});
    for (int column = 0; column < 12; ++column) {
        const std::array colour = topOf(column, 0);
        CHECK(colour[0] > 0);
        CHECK(colour[1] + colour[2] == 0);
    }
    checkNoMessages();
}

}  // namespace spvmix::test
