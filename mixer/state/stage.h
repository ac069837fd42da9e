// One stage of the program: its entry method and its interface.
#pragma once

#include "mixer/state/linked.h"

namespace spvmix::mixer {

/// An input or output variable of a stage.
struct Port {
    LinkedVariable* stream = nullptr;
    spv::BuiltIn builtIn = spv::BuiltInMax;
    uint32_t location = ir::kNone;
    bool isArrayed = false;  // It has an element for each vertex of a patch or primitive.
    bool isPatch = false;
    uint32_t id = 0;
    const ir::Type* widerType = nullptr;  // Of the output that feeds it: Vulkan 1.2 wants both to have one type.

    bool holdsAllVertices = false;  // In plain HLSL: its stream is an array, with the value of each vertex.
    bool isPerPrimitive = false;
    uint8_t vertexStream = 0;  // Which output stream of a geometry stage it belongs to.

    bool isBuiltIn() const { return builtIn != spv::BuiltInMax; }
    /// The type of its stream, or of one vertex's element of that.
    ir::Type valueType() const { return holdsAllVertices ? stream->type().element() : stream->type(); }
};

/// A method that a stage's wrapper calls.
struct EntryCall {
    const Override* method = nullptr;
    LinkedFunction* function = nullptr;

    Site site() const { return {method->entry, method->details().location}; }
};

/// `ir::StageAttributes` with inheritance applied, and what the parameters say.
struct StageShape {
    std::array<uint32_t, 3> threads{};
    bool hasSquareQuads = false;
    uint32_t maxVertexCount = 0;  // Of a geometry or mesh stage.
    uint32_t maxPrimitiveCount = 0;
    uint32_t instances = 0;
    uint32_t outputControlPoints = 0;
    uint32_t domain = 0;
    uint32_t partitioning = 0;
    uint32_t topology = 0;
    bool earlyDepthStencil = false;
    const ir::Name* patchConstantFunction = nullptr;
    uint32_t inputVertices = 0;
    Primitive inputPrimitive = Primitive::None;
    Primitive outputPrimitive = Primitive::None;
    uint32_t outputStreams = 0;
};

/// A further entry point of a ray-tracing stage.
struct OtherEntry {
    std::string_view name;
    EntryCall call;
    ir::Hash hash = 0;
};

struct LinkedStage {
    Stage stage = Stage::Vertex;
    std::string_view name;  // Of its entry point.
    bool exists = false;
    EntryCall main;  // Unset in a supplied vertex stage.
    EntryCall patchConstants;
    std::span<OtherEntry> others;
    StageShape shape;
    std::span<Port> inputs;
    std::span<Port> outputs;
    std::array<std::span<LinkedVariable*>, 4> fields;  // By `StreamsKind`.
    ir::Hash hash = 0;
};

}  // namespace spvmix::mixer
