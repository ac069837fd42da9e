// What a family saves and costs, on PBR materials of the sample shaders. The driver's disk cache must be empty.
#include <fmt/core.h>
#include <spvmix/live_materials.h>
#include <spvmix/shader_library.h>

#include <algorithm>
#include <chrono>

#include "samples/material_system.h"

namespace {

using namespace spvmix;
using sample::check;

const PreviewScene kSmall{.shape = PreviewShape::Cube, .width = 32, .height = 32};
const PreviewScene kLarge{.width = 512, .height = 512};
constexpr size_t kMaterialCount = 4 * 3 * 2 * 2 * 2 * 2 * 2;

/// samples/materials/pbr.json is number 0. With `isExample`, four numbers hold every part between them.
Composition pbrMaterial(size_t number, bool isExample = false) {
    const auto any = [&](std::initializer_list<Composition> parts) {
        const size_t index = number % parts.size();
        if (!isExample) number /= parts.size();
        return parts.begin()[index];
    };
    Composition root{"ForwardShading", "StudioSky", "ToneMap"};
    const auto add = [&](const char* slot, const Composition& element) {
        if (!element.mixins.empty()) root.append(slot, element);
    };
    const auto layer = [&](const char* name, const Composition& source) {
        if (!source.mixins.empty()) add("layers", Composition(name).compose("source", source));
    };
    const Composition map{"SampleTexture<Material.AlbedoMap, TEXCOORD0>", "DecodeGamma"};
    const Composition tint = "Parameter<Material.Tint>";
    const Composition albedo =
        any({Composition("Multiply").append("factors", map).append("factors", tint), map, tint, "Checker<16, 8>"});
    const Composition roughness = any({{"SampleTexture<Material.RoughnessMap, TEXCOORD0>", "Remap<0.1, 0.6>"},
                                       "Parameter<Material.Roughness>",
                                       "Level<0.3>"});
    layer("NormalMapLayer", any({"SampleTexture<Material.NormalMap, TEXCOORD0>", {}}));
    layer("AlbedoLayer", albedo);
    layer("RoughnessLayer", roughness);
    layer("MetalnessLayer", any({"Parameter<Material.Metalness>", {}}));
    layer("OcclusionLayer", any({"SampleTexture<Material.OcclusionMap, TEXCOORD1>", {}}));
    root.append("reflectors", "Lambert").append("reflectors", "Ggx");
    add("reflectors", any({"ClearCoat", {}}));
    root.append("lights", "DirectionalLights<2>").append("lights", "PointLights<4>");
    add("lights", any({"SpotLights<2>", {}}));
    return root;
}

template <class Work>
double millisecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double medianOf(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

template <class Work>
double medianMilliseconds(size_t count, Work work) {
    std::vector<double> times(count);
    for (size_t i = 0; i < count; ++i) times[i] = millisecondsOf([&] { work(i); });
    return medianOf(times);
}

void timeLinking(const ShaderLibrary& library, const Family& family) {
    std::vector<Composition> materials;
    materials.reserve(10'000);
    for (size_t i = 0; i < 10'000; ++i) materials.push_back(pbrMaterial(i));
    const ShaderMixer mixer(library);
    const auto microseconds = [&](auto work) { return 1000 * medianMilliseconds(10 * kMaterialCount, work); };
    fmt::print("link a material: {:.1f} us\n", microseconds([&](size_t i) { check(mixer.link(materials[i])); }));
    fmt::print("select it: {:.1f} us\n", microseconds([&](size_t i) { check(family.select(materials[i])); }));
    fmt::print("link the family: {:.2f} ms\n",
               medianMilliseconds(21, [&](size_t) { check(mixer.link(family.composition())); }));
    for (const size_t count : {100U, 1000U, 10'000U}) {
        const auto find = [&](size_t) { check(makeFamily(library, std::span(materials).first(count))); };
        fmt::print("find the family of {} materials: {:.1f} ms\n", count, medianMilliseconds(3, find));
    }
}

bool timeDrawing(const ShaderLibrary& library, const Family& family) {
    const Device device = check(Device::create());
    const Preview preview = check(Preview::create(device));
    const Texture map = check(
        toTexture(device, {2, 2, {150, 110, 250, 255, 110, 150, 230, 255, 90, 128, 240, 255, 128, 90, 250, 255}}));
    const auto setMaps = [&](LiveProgram& program) {
        for (const char* key :
             {"Material.AlbedoMap", "Material.NormalMap", "Material.RoughnessMap", "Material.OcclusionMap"})
            check(program.parameters().set(key, map));
    };
    LiveMaterials materials(device, library, preview.pipelineState());
    const double preparing = millisecondsOf([&] {
        const auto example = check(materials.addFamily(family.composition()));
        setMaps(*example);
        check(preview.render(*example, kSmall));
    });
    fmt::print("{}\nprepare the family, with its first draw: {:.0f} ms\n", device.name(), preparing);

    std::vector<double> with, without, familyFrames, ownFrames;
    int difference = 0;
    for (size_t round = 0; round < 7; ++round) {
        constexpr size_t kStep = 29;  // Shares no factor with the count, so no material comes twice.
        const Composition first = pbrMaterial(2 * round * kStep), second = pbrMaterial((2 * round + 1) * kStep);
        std::shared_ptr<LiveProgram> program;
        Picture early;
        with.push_back(millisecondsOf([&] {
            setMaps(*(program = check(materials.add(first))));
            early = check(preview.render(*program, kSmall));
        }));
        without.push_back(millisecondsOf([&] {
            LiveProgram own(
                check(Pipeline::create(device, check(ShaderMixer(library).link(second)), preview.pipelineState())));
            setMaps(own);
            check(preview.render(own, kSmall));
        }));
        const auto frameTime = [&] {
            return medianMilliseconds(5, [&](size_t) { check(preview.render(*program, kLarge)); });
        };
        familyFrames.push_back(frameTime());
        check(materials.wait());
        const Picture late = check(preview.render(*program, kSmall));
        ownFrames.push_back(frameTime());
        for (size_t i = 0; i < late.pixels.size(); ++i)
            difference = std::max(difference, std::abs(late.pixels[i] - early.pixels[i]));
    }
    fmt::print("request to pixel: {:.1f} ms with the family (at most {:.1f}), {:.0f} ms without: {:.0f}x\n",
               medianOf(with), *std::max_element(with.begin(), with.end()), medianOf(without),
               medianOf(without) / medianOf(with));
    fmt::print("a 512x512 frame: {:.1f} ms with the family's pipeline, {:.1f} ms with the material's own: {:.2f}x\n",
               medianOf(familyFrames), medianOf(ownFrames), medianOf(familyFrames) / medianOf(ownFrames));
    fmt::print("their pictures differ by at most {} of 255\n", difference);
    return difference <= 1;
}

}  // namespace

int main() {
    const ShaderLibrary library({.searchPaths = {SPVMIX_SAMPLE_SHADERS}});
    const std::vector examples{pbrMaterial(0, true), pbrMaterial(1, true), pbrMaterial(2, true), pbrMaterial(3, true)};
    const Family family = check(makeFamily(library, examples));
    fmt::print("a family of {} materials, with {} selectors: {} bytes, against {} for the largest\n", kMaterialCount,
               family.selectors().size(), family.program().words().size_bytes(),
               check(ShaderMixer(library).link(examples[0])).words().size_bytes());
    timeLinking(library, family);
    return timeDrawing(library, family) ? EXIT_SUCCESS : EXIT_FAILURE;
}
