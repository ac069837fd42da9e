// From a material to its composition and its parameters.
#include "samples/material_system.h"

namespace sample {

using spvmix::Composition;

Composition compose(const Material& material) {
    Composition root{"ForwardShading", "StudioSky", "ToneMap"};
    const auto addLayer = [&](const char* layer, const Composition& source) {
        if (!source.mixins.empty()) root.append("layers", Composition(layer).compose("source", source));
    };
    addLayer("NormalMapLayer", material.normalMap);
    addLayer("BumpLayer<0.02>", material.height);
    addLayer("AlbedoLayer", material.albedo);
    addLayer("RoughnessLayer", material.roughness);
    addLayer("MetalnessLayer", material.metalness);
    addLayer("EmissionLayer", material.emission);

    root.append("reflectors", material.isCartoon ? "Toon<3>" : "Lambert");
    if (!material.roughness.mixins.empty()) root.append("reflectors", "Ggx");
    if (!material.sheen.mixins.empty()) root.append("reflectors", Composition("Sheen").compose("tint", material.sheen));
    if (material.isVarnished) root.append("reflectors", "ClearCoat");
    return root.append("lights", material.isCartoon ? "DirectionalLights<1>" : "DirectionalLights<2>");
}

void apply(const Material& material, const spvmix::Device& device, spvmix::Parameters& parameters) {
    for (const auto& [key, value] : material.values) check(parameters.set(key, value));
    for (const auto& [key, picture] : material.maps)
        check(parameters.set(key, check(toTexture(device, picture, spvmix::mipsFor(key)))));
}

}  // namespace sample
