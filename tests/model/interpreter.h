// Runs a graph by the language's rules. No method branches, so what runs is exactly what the link must keep.
#pragma once

#include "tests/model/graph.h"

namespace model {

struct Outcome {
    enum class Verdict : uint8_t {
        Draws,
        Fails,      ///< Linking must report an error.
        Undefined,  ///< The language does not say; a module that comes out must still be valid.
        TooLong,
    };

    Verdict verdict = Verdict::Draws;
    std::string reason;
    uint32_t vertexHash = 0;
    uint32_t pixelHash = 0;
    size_t calls = 0;
    std::vector<std::string> keys;        ///< Of the uniforms that were read, in the order of `Globals`.
    std::vector<std::string> attributes;  ///< The semantics that were read before any write, sorted.
};

/// What the host supplies for a key or a vertex attribute.
uint32_t inputValue(const std::string& name);

Outcome interpret(const Graph& graph);

}  // namespace model
