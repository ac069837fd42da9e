// Runs the pages whose C++ is a few statements. Each test gives a page what it takes for granted.
#include <doctest/doctest.h>
#include <spvmix/compile_server.h>
#include <spvmix/fragment_recorder.h>
#include <spvmix/hlsl.h>
#include <spvmix/preview.h>
#include <spvmix/server_reloader.h>

#include <iostream>

#include "tests/support/support.h"

namespace spvmix::test {
namespace {

namespace fs = std::filesystem;

/// Works in a folder that has the samples where the checkout has them.
class Checkout : public TemporaryFolder {
public:
    Checkout() {
        fs::current_path(path());
        fs::copy(SPVMIX_SOURCE_DIR "/samples", "samples", fs::copy_options::recursive);
    }
    ~Checkout() { fs::current_path(before_); }

private:
    fs::path before_ = fs::current_path();
};

TEST_CASE_FIXTURE(Checkout, "effects.md loads an effect with parameters") {
    ShaderLibrary library({.searchPaths = {"samples"}});
#include "effects_guide.inc"
    const std::string json = toJson(valueOf(water));
    CHECK(json.find("PointLights<8>") != std::string::npos);
    CHECK(json.find("Noise<4") != std::string::npos);
    checkValid(valueOf(ShaderMixer(library).link(valueOf(water))));
}

TEST_CASE_FIXTURE(Checkout, "fragments.md links from a folder") {
    ShaderLibrary library({.searchPaths = {"samples/shaders"}});
    const FragmentRecorder recorder(library);
    requireNoErrors(ShaderMixer(recorder).link(valueOf(library.load("samples/materials/pbr.json"))).diagnostics);
    for (const FragmentFile& file : recorder.files()) {
        write("fragments/" + file.name, {reinterpret_cast<const char*>(file.words.data()), file.words.size() * 4});
    }
#include "fragments_guide.inc"
    checkValid(valueOf(program));
}

TEST_CASE_FIXTURE(Checkout, "hlsl.md links one stage") {
    ShaderLibrary library;
    const ShaderMixer mixer(library);
#include "hlsl_guide.inc"
    CHECK(valueOf(stages) == (maskOf(Stage::Vertex) | maskOf(Stage::Fragment)));
    checkValid(valueOf(pixel));
    CHECK(pixel->reflection().entryPoints.size() == 1);
    CHECK(toJson(pixel->reflection()).find(R"("binding": 16,)") != std::string::npos);
}

TEST_CASE_FIXTURE(Checkout, "packs.md finds a variant") {
    requireNoErrors(buildVariants({.inputs = {"samples/manifest.json"}, .output = "game.pack"}).diagnostics);
#include "packs_guide.inc"
    CHECK(variant->key == "FOG=1 SHADOWS=2");
    checkValid(valueOf(program));
}

TEST_CASE_FIXTURE(Checkout, "server.md gets a live program from a server") {
    const auto server =
        valueOf(CompileServer::start({.socket = "spvmix.sock", .build = {.inputs = {"samples/manifest.json"}}}));
    const Device& device = test::device();
    const PipelineState pipelineState = valueOf(Preview::create(device)).pipelineState();
#include "server_guide.inc"
    checkValid(valueOf(program)->pipeline().program());
    checkNoMessages();
}

TEST_CASE_FIXTURE(Checkout, "targets.md translates to GLSL") {
#include "targets_guide.inc"
    REQUIRE(valueOf(stages).size() == 2);
    CHECK(stages->back().bytes.starts_with("#version 450"));
}

TEST_CASE_FIXTURE(Checkout, "transitions.md compares two programs") {
    const ShaderLibrary library({.searchPaths = {"samples/shaders"}});
    const auto showing = [&](const char* source) {
        return valueOf(ShaderMixer(library).link(Composition("Unlit").compose("colour", source)));
    };
    const Program before = showing("SampleTexture<Old.Map, TEXCOORD0>");
    const Program after = showing("SampleTexture<New.Map, TEXCOORD0>");
#include "transitions_guide.inc"
    CHECK(transition.summary == "texture 'Old.Map' renamed to 'New.Map'");
}

}  // namespace
}  // namespace spvmix::test
