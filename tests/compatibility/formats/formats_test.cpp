// The fragments, packs and compositions of earlier releases still load, and draw what they drew.
#include <doctest/doctest.h>
#include <spvmix/pack.h>
#include <spvmix/shader_library.h>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

std::string released(std::string_view file) {
    return SPVMIX_SOURCE_DIR "/tests/compatibility/1.0/" + std::string(file);
}

Composition material() {
    return valueOf(parseComposition(readFile(released("sources/material.json"))));
}

void checkMaterial(const Program& program) {
    checkValid(program);
    // (2 * 0.5 + the texel + 2 + the bands' 1 and 4) * the default tint + 100 * 2
    checkCase(program,
              "ExpectedValue=(218, 256, 314, 392), defaults=true, uniform.Bands=((1, 2), (3, 7)), "
              "texture.Brick.Map=(10, 20, 30, 40)");
}

TEST_CASE("1.0: the composition links from source") {
    ShaderLibrary library({.searchPaths = {released("sources")}});
    checkMaterial(valueOf(ShaderMixer(library).link(material())));
}

TEST_CASE("1.0: the fragments link, from their folder and from the pack") {
    for (const char* path : {"fragments", "game.pack"}) {
        CAPTURE(path);
        const auto fragments = valueOf(loadFragments(released(path)));
        const ShaderMixer mixer(*fragments);
        checkMaterial(valueOf(mixer.link(material())));
        const Program other = valueOf(
            mixer.link(Composition("Paint").compose("Base", "Mapped<Moss.Map, TEXCOORD2>").define("GAIN", "2")));
        checkCase(other, "ExpectedValue=(201, 202, 203, 204), defaults=true, texture.Moss.Map=(1, 1, 1, 1)");
    }
}

TEST_CASE("1.0: the pack's variants are found, and draw with their reflection") {
    const Pack pack = valueOf(Pack::open(released("game.pack")));
    const auto programOf = [](const std::optional<PackVariant>& variant) {
        REQUIRE(variant);
        return valueOf(decodeProgram(variant->words(), variant->reflection));
    };
    checkMaterial(programOf(pack.find("material", Stage::Fragment)));

    const Composition::Macro defines[] = {{"LEVEL", "2"}};
    const Program blit = programOf(pack.find("Blit", Stage::Fragment, defines));
    checkValid(blit);
    CHECK(blit.reflection().constantBuffers[0].members[0].key == "Gain");
}

}  // namespace
}  // namespace spvmix::test
