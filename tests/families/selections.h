// Compares what a family draws for a selection with what that selection's own program draws. Uniforms and attributes
// must be unsigned integers; each gets a value that depends only on its key in the own program.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <spvmix/family.h>

#include <map>
#include <random>

#include "support/hash.h"
#include "tests/support/support.h"

namespace spvmix::test {

inline constexpr LinkOptions kWithVertexStage{.supplyVertexStage = true};

inline std::string inputsFor(const Reflection& reflection, const Selection& selection = {}) {
    const auto valueFor = [](std::string_view key) { return static_cast<uint32_t>(1 + ir::hashBytes(key) % 997); };
    std::map<std::string_view, uint32_t> uniforms;
    for (const ConstantBuffer& buffer : reflection.constantBuffers)
        for (const BufferMember& member : buffer.members) uniforms[member.key] = valueFor(member.key);
    for (const KeyMapping& key : selection.keys) uniforms.at(key.inFamily) = valueFor(key.own);
    std::string inputs;
    for (const SelectorValue& given : selection.values) {
        if (uniforms.contains(given.key)) {
            uniforms[given.key] = given.value;
        } else {
            inputs += fmt::format("constant.{}={}, ", given.key, given.value);
        }
    }
    for (const auto& [key, value] : uniforms) inputs += fmt::format("uniform.{}={}, ", key, value);
    for (const Varying& input : reflection.vertexInputs) {
        const uint32_t value = valueFor(input.semantic);
        if (input.semantic == "POSITION0") continue;
        inputs += input.type.columns == 1 ? fmt::format("stream.{}={}, ", input.semantic, value)
                                          : fmt::format("stream.{}=({}, {}), ", input.semantic, value, value + 1);
    }
    return inputs;
}

/// The family must cover the material exactly if that links. Returns whether it does.
inline bool checkMaterial(const FragmentSource& source, const Family& family, const Composition& material,
                          bool draws = true) {
    const std::string text = toJson(material);
    INFO(text);
    const Result<Program> own = ShaderMixer(source).link(material, kWithVertexStage);
    const Result<Selection> selection = family.select(material);
    CHECK_MESSAGE(bool(own) == bool(selection), toText(own.diagnostics), toText(selection.diagnostics));
    if (!own || !selection || !draws) return own && selection;
    const std::vector<double> wanted = draw(*own, inputsFor(own->reflection()));
    const std::vector<double> drawn = draw(family.program(), inputsFor(family.program().reflection(), *selection));
    CHECK_MESSAGE(drawn == wanted, toJson(*selection));
    return true;
}

inline Composition randomSelection(const Family& family, std::mt19937& random) {
    std::vector<SelectorValue> values;
    for (const Selector& selector : family.selectors())
        values.push_back({selector.key, static_cast<uint32_t>(random() % selector.count)});
    return resolveChoices(family.composition(), values);
}

/// Checks every selection, and returns how many link.
inline size_t checkAllSelections(const FragmentSource& source, const Family& family) {
    checkValid(family.program());
    std::vector<SelectorValue> values;
    for (const Selector& selector : family.selectors()) values.push_back({selector.key});
    std::map<std::string, bool> seen;
    size_t count = 0;
    for (size_t at = 0; at < values.size();) {
        const Composition material = resolveChoices(family.composition(), values);
        if (!std::exchange(seen[toJson(material)], true) && checkMaterial(source, family, material)) ++count;
        for (at = 0; at < values.size() && ++values[at].value == family.selectors()[at].count; ++at)
            values[at].value = 0;
    }
    return count;
}

}  // namespace spvmix::test
