// A library that holds the first example of docs/templates.md, and whatever a test adds.
#pragma once

#include <doctest/doctest.h>
#include <spvmix/generate_shader.h>
#include <spvmix/surface_builder.h>

#include "tests/support/pages.h"
#include "tests/support/support.h"

namespace spvmix::test {

using Strings = std::vector<std::string>;

inline std::string referenceSource() {
    return codeBlocksOf("templates.md", "hlsl").at(0);
}

struct Surfaces {
    Surfaces() { library.setSource("Wall.sdsl", referenceSource()); }

    /// Links and validates every pass.
    ShaderDescription generate(const std::string& surface, const LoadOptions& options = {}) {
        ShaderDescription description = valueOf(generateShader(library, surface, options));
        for (const ShaderDescription::Pass& pass : description.passes) checkValid(*pass.program);
        return description;
    }

    ShaderDescription generateTest(std::string_view source) {
        library.setSource("Test.sdsl", source);
        return generate("Test");
    }

    ShaderLibrary library;
};

template <class List, class Member>
Strings namesIn(const List& list, Member member) {
    Strings names;
    for (const auto& item : list) names.emplace_back(item.*member);
    return names;
}

}  // namespace spvmix::test
