// Links SkSL programs from text, and runs them without the clamping of a texture.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <spvmix/shader_library.h>

#include <array>

#include "tests/support/support.h"

namespace spvmix::test {

using Four = std::array<float, 4>;

/// As the file "Test.sksl". A module that comes out is validated.
inline Result<Program> tryLinkSksl(std::string_view source, const LibraryOptions& options = {}) {
    ShaderLibrary library(options);
    library.setSource("Test.sksl", source);
    Result<Composition> loaded = library.load("Test.sksl");
    if (!loaded) return {.diagnostics = std::move(loaded.diagnostics)};
    Result<Program> program = ShaderMixer(library).link(*loaded, {.supplyVertexStage = true});
    if (program) checkValid(*program);
    return program;
}

/// Checks what `main` returns at x = 0, 1, 2 and so on. `inputs` are further parameters of a case.
inline void checkResults(std::string_view source, const std::vector<Four>& expected, std::string_view inputs) {
    ShaderLibrary library;
    library.setSource("Test.sksl", source);
    library.setSource("Row.sdsl", R"(shader Row : SkslProgram {
        RWStructuredBuffer<float4> Out;
        stream uint3 Id : SV_DispatchThreadID;
        [numthreads(1, 1, 1)] void CSMain() { Out[streams.Id.x] = Shade(float2(streams.Id.x, 0)); }
    })");
    const Program program = valueOf(ShaderMixer(library).link({"Row", "Test"}));
    checkValid(program);
    std::vector<std::string> rows;
    rows.reserve(expected.size());
    for (const Four& row : expected) rows.push_back(fmt::format("({})", fmt::join(row, ", ")));
    checkCase(program,
              fmt::format("groups=({}, 1, 1), {}, expect.Out=({})", expected.size(), inputs, fmt::join(rows, ", ")));
}

}  // namespace spvmix::test
