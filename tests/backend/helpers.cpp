#include "tests/backend/helpers.h"
#include "tests/support/system.h"

#include <doctest/doctest.h>
#include <spvmix/preview.h>
#include <spvmix/shader_library.h>

#include <bit>
#include <cstring>
#include <set>

namespace spvmix::test {
namespace {

std::vector<uint8_t> pictureOf(const Program& program) {
    checkValid(program);
    const Preview preview = valueOf(Preview::create(device()));
    LiveProgram live(valueOf(Pipeline::create(device(), program, preview.pipelineState())));
    Picture picture = valueOf(preview.render(live, {.width = 64, .height = 64}));
    checkNoMessages();
    return std::move(picture.pixels);
}

}  // namespace

Program linkSample(const std::string& name, BufferLayout layout) {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}, .layout = layout});
    const Composition root = valueOf(library.load(SPVMIX_SOURCE_DIR "/samples/materials/" + name + ".json"));
    return valueOf(ShaderMixer(library).link(root));
}

Program linkWithLayout(std::string_view source, BufferLayout layout) {
    ShaderLibrary library({.layout = layout});
    library.setSource("Test.sdsl", source);
    Program program = valueOf(ShaderMixer(library).link(Composition("Test"), {.supplyVertexStage = true}));
    checkValid(program);
    return program;
}

Program withModule(const Program& program, std::string_view bytes) {
    auto storage = std::make_shared<std::pair<Program, std::vector<uint32_t>>>(program, std::vector<uint32_t>());
    storage->second.resize(bytes.size() / sizeof(uint32_t));
    std::memcpy(storage->second.data(), bytes.data(), bytes.size());
    return {storage->second, program.reflection(), storage};
}

void checkSamePicture(const Program& expected, const Program& actual) {
    const std::vector<uint8_t> first = pictureOf(expected);
    const std::vector<uint8_t> second = pictureOf(actual);
    CHECK(std::set(first.begin(), first.end()).size() > 8);
    REQUIRE(first.size() == second.size());
    int largestDifference = 0;
    for (size_t i = 0; i < first.size(); ++i) {
        largestDifference = std::max(largestDifference, std::abs(first[i] - second[i]));
    }
    // Arithmetic in another order may round a channel the other way.
    CHECK(largestDifference <= 1);
}

void runTool(const TemporaryFolder& folder, const std::string& command) {
    const int status = runShell(folder.path(), "(" + command + ") >log 2>&1");
    CHECK_MESSAGE(status == 0, command, "\n", readFile(folder.path() + "/log"));
}

std::string writeStage(const TemporaryFolder& folder, const std::string& name, const TargetCode& code) {
    constexpr std::array kExtensions{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"};
    std::string file = name + kExtensions[std::countr_zero(code.stages)];
    folder.write(file, code.bytes);
    return file;
}

std::string glslangFor(Target target) {
    return target == Target::Hlsl ? "glslangValidator -D -V --target-env vulkan1.1 -e main -o /dev/null"
                                  : "glslangValidator -l";
}

}  // namespace spvmix::test
