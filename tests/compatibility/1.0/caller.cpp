// A C++ program written for spvmix 1.0. It runs in this folder.
#include <spvmix/live_program.h>
#include <spvmix/pack.h>
#include <spvmix/read_interface.h>
#include <spvmix/reloader.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>
#include <spvmix/target.h>
#include <spvmix/transition.h>
#include <spvmix/validate.h>
#include <spvmix/variant_build.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#define EXPECT(condition) expect(static_cast<bool>(condition), #condition, __LINE__)

using namespace spvmix;

// Compiled and linked, but not run: it needs a device.
Diagnostics addMaterial(Reloader& reloader, Frame& frame, VkCommandBuffer commands, VkImageView view) {
    const PipelineState state{.vertexBindings = {{0, 12, VK_VERTEX_INPUT_RATE_VERTEX}},
                              .vertexAttributes = {{"POSITION0", VK_FORMAT_R32G32B32_SFLOAT, 0}},
                              .colourTargets = {{VK_FORMAT_R8G8B8A8_UNORM}}};
    Result<std::shared_ptr<LiveProgram>> live = reloader.add({.composition = "Paint", .setPerGroup = true}, state);
    if (!live) return live.diagnostics;
    for (const ReloadReport& report : reloader.update()) std::puts(toText(report).c_str());
    frame.begin(commands);
    Parameters& parameters = (*live)->parameters();
    Diagnostics diagnostics = parameters.set("Paint.Tint", Float4{1, 1, 1, 1});
    if (hasErrors(diagnostics)) return diagnostics;
    return parameters.set("Brick.Map", Texture::wrap(view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL));
}

namespace {

void expect(bool holds, const char* text, int line) {
    if (holds) return;
    std::fprintf(stderr, "caller.cpp:%d: %s\n", line, text);
    std::exit(1);
}

template <class T>
T take(Result<T> result) {
    std::fputs(toText(result.diagnostics).c_str(), stderr);
    EXPECT(result.value);
    return std::move(*result);
}

Program linkFromSource() {
    ShaderLibrary library({.searchPaths = {"sources"}, .threads = 1});
    library.setSource("Chosen.sdfx", "effect Chosen { mixin (Knobs.Material); }");
    LoadOptions options;
    options.parameters.set("Knobs.Material", take(library.load("sources/material.json"))).set("Knobs.Unused", 1);
    Program program = take(ShaderMixer(library).link(take(library.load("Chosen", options))));
    EXPECT(library.statistics().compiles > 0 && !library.refresh());
    return program;
}

void checkMaterial(const Program& program) {
    EXPECT(validate(program).empty());
    const Reflection& reflection = program.reflection();
    EXPECT(reflection.entryPoints[1].stage == Stage::Fragment && reflection.vertexInputs.size() == 2);
    const ConstantBuffer& buffer = reflection.constantBuffers[0];
    EXPECT(buffer.name == "PerMaterial" && buffer.size == 48 && buffer.stages == maskOf(Stage::Fragment));
    EXPECT(buffer.members[0].key == "Paint.Tint" && buffer.members[0].defaultValue[3] == 4);
    EXPECT(buffer.members[1].type.fields()[1].offset == 4);
    EXPECT(std::any_of(reflection.resources.begin(), reflection.resources.end(), [](const Resource& resource) {
        return resource.key == "Brick.Map" && resource.kind == ResourceKind::Texture;
    }));
    EXPECT(take(readInterface(program.words())).bindings.size() == 3);
    EXPECT(take(translate(program, {.target = Target::Hlsl})).size() == 2);
}

void usePack(const Program& before) {
    const Pack pack = take(Pack::open("game.pack"));
    const Composition::Macro defines[] = {{"LEVEL", "2"}};
    const std::optional<PackVariant> variant = pack.find("Blit", Stage::Fragment, defines);
    EXPECT(variant && variant->key == "LEVEL=2");
    EXPECT(take(decodeProgram(variant->words(), variant->reflection)).reflection().constantBuffers.size() == 1);

    const std::unique_ptr<FragmentSource> fragments = take(loadFragments(pack));
    const ShaderMixer mixer(*fragments);
    Composition material("Paint");
    material.define("GAIN", "2").append("Layers", "Constant<2>").compose("Base", {"Constant<0.5>", "Doubled"});
    const Program after =
        take(mixer.link(take(parseComposition(toJson(material))), {.previous = &before.reflection()}));
    const Transition transition = compare(before.reflection(), after.reflection());
    EXPECT(transition.bindings[0].change == Change::Kept && transition.staleNames.contains("Brick.Map"));

    const Result<Program> refused = mixer.link(material.mix("Absent"));
    EXPECT(!refused && refused.diagnostics[0].code == "missing-fragment");

    const BuildResult built = buildVariants({.inputs = {"sources/Blit.hlsl"}, .previous = &pack});
    EXPECT(built.pack && built.variantCount == 2);
}

}  // namespace

int main() {
    const Program program = linkFromSource();
    checkMaterial(program);
    usePack(program);
}
