// A small material system: a material is plain data, and its shader is composed from that at run time.
#pragma once

#include <spvmix/composition.h>
#include <spvmix/preview.h>

#include <cstdio>
#include <cstdlib>
#include <map>

namespace sample {

/// Each property is a source from samples/shaders/inputs. One that is left empty costs no code.
struct Material {
    std::string name;
    spvmix::Composition albedo;
    spvmix::Composition roughness;
    spvmix::Composition metalness;
    spvmix::Composition emission;
    spvmix::Composition normalMap;
    spvmix::Composition height;
    spvmix::Composition sheen;
    bool isVarnished = false;
    bool isCartoon = false;

    std::map<std::string, spvmix::Float4> values;  ///< By key.
    std::map<std::string, spvmix::Picture> maps;
};

spvmix::Composition compose(const Material& material);

/// Sets the material's values and maps.
void apply(const Material& material, const spvmix::Device& device, spvmix::Parameters& parameters);

/// The materials of the demo.
std::vector<Material> gallery();

/// A sample has nothing better to do with an error than to print it and stop.
inline void check(const spvmix::Diagnostics& diagnostics) {
    if (!spvmix::hasErrors(diagnostics)) return;
    std::fputs(spvmix::toText(diagnostics).c_str(), stderr);
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

template <class T>
T check(spvmix::Result<T> result) {
    check(result.diagnostics);
    return std::move(*result);
}

}  // namespace sample
