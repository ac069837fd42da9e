#include "ir/fragment/plain_hlsl.h"
#include "mixer/bind/dispatch.h"
#include "mixer/stages/ray_entries.h"
#include "mixer/stages/stream_output.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"
#include "support/suggest.h"

namespace spvmix::mixer {

namespace {

const Override* overrideOf(Link& link, NodeMixin& entry, uint32_t method) {
    if (!entry.node->isIndexed) indexNode(link, *entry.node);
    return &entry.overrides[method];
}

const Override* findByName(Link& link, const ir::Name& name) {
    for (size_t at = link.entries.size(); at-- > 0;) {
        NodeMixin& entry = *link.entries[at];
        for (auto i = static_cast<uint32_t>(entry.fragment->methods.size()); i-- > 0;)
            if (entry.fragment->methodDetails[i].name == name && entry.has(entry.fragment->methods[i]))
                return overrideOf(link, entry, i);
    }
    return nullptr;
}

void selectPlainStages(Link& link) {
    const std::optional<Stage> only = link.options.onlyStage;
    bool hasAny = false;
    for (LinkedStage& stage : link.stages) {
        if (only && stage.stage != *only) stage = {stage.stage, stage.name};
        if (stage.exists) stage.name = link.plainFile->fragment->entryPoint(stage.stage)->name;
        hasAny |= stage.exists;
    }
    if (hasAny) return;
    reportError(link, codes::kEntryPoints, {link.plainFile, link.plainFile->fragment->location},
                only ? fmt::format("the file has no entry point for the {} stage", traitsOf(*only).title)
                     : "the file has no function 'MainVS', 'MainPS' or 'MainCS', and no other entry point was named");
}

std::vector<Note> noteMisspeltEntries(const Link& link) {
    constexpr std::array<std::string_view, 2> kWanted{"PSMain", "CSMain"};
    for (const NodeMixin* entry : link.root->entries) {
        for (const ir::MethodDetails& method : entry->fragment->methodDetails) {
            const std::string& name = method.name.text;
            if (ir::stageWhere(&ir::StageTraits::entryMethod, name)) continue;
            if (const std::string meant = ir::closestName(name, kWanted); !meant.empty())
                return {
                    {fmt::format("did you mean '{}' for '{}'?", meant, name), locate(link, {entry, method.location})}};
        }
    }
    return {};
}

void checkPipeline(Link& link) {
    const auto require = [&](Stage stage, Stage needed) {
        if (!link.has(stage) || link.has(needed)) return;
        reportError(link, codes::kEntryPoints, link.stage(stage).main.site(),
                    fmt::format("a program with '{}' also needs '{}'", traitsOf(stage).entryMethod,
                                traitsOf(needed).entryMethod));
    };
    if (link.has(Stage::Compute)) {
        for (const LinkedStage& other : link.stages) {
            const bool isOfLibrary = link.plainFile && (maskOf(other.stage) & ir::kRayStages);
            if (!other.exists || other.stage == Stage::Compute || isOfLibrary) continue;
            const std::string_view name = other.name;
            reportError(link, codes::kEntryPoints, link.stage(Stage::Compute).main.site(),
                        fmt::format("one program cannot have both the compute entry point '{}' and '{}'",
                                    link.stage(Stage::Compute).name, name),
                        {{fmt::format("'{}' is declared here", name), locate(link, other.main.site())}});
        }
        return;
    }
    const auto suffices = [&](const LinkedStage& stage) {
        return stage.exists &&
               ((link.policy.sufficientStages | ir::kRayStages) & maskOf(stage.stage) || findStreamOutput(stage));
    };
    // Of a plain file, `selectPlainStages` has reported this.
    if (!link.plainFile && std::none_of(link.stages.begin(), link.stages.end(), suffices)) {
        const NodeMixin* last = link.root->entries.empty() ? nullptr : link.root->entries.back();
        reportError(link, codes::kEntryPoints, last ? Site{last, last->fragment->location} : Site{},
                    last ? "the program needs an entry point 'PSMain' or 'CSMain'" : "the composition has no mixins",
                    noteMisspeltEntries(link));
    }
    // A plain file's stages may be meant for those of another.
    if (link.plainFile) return;
    for (const Stage stage : {Stage::TessControl, Stage::TessEval, Stage::Geometry}) {
        if (link.has(stage) && link.has(Stage::Mesh)) {
            return reportError(link, codes::kEntryPoints, link.stage(stage).main.site(),
                               fmt::format("a program with 'MSMain' cannot have '{}'", traitsOf(stage).entryMethod));
        }
        require(stage, Stage::Vertex);
    }
    require(Stage::Task, Stage::Mesh);
    require(Stage::TessControl, Stage::TessEval);
    require(Stage::TessEval, Stage::TessControl);
}

/// Materials bring `VSMain` and `PSMain` with them. A mesh stage or a hit shader takes their place, and may call them.
void replaceRasterStages(Link& link, StageMask found) {
    StageMask replaced = found & maskOf(Stage::Mesh) ? maskOf(Stage::Vertex) : 0;
    if (found & ir::kRayStages) replaced = ~(ir::kRayStages | maskOf(Stage::Compute));
    for (LinkedStage& stage : link.stages) {
        if (!link.plainFile && (maskOf(stage.stage) & replaced)) stage = {stage.stage, stage.name};
        if (maskOf(stage.stage) & found & ir::kRayStages) pickRayEntries(link, stage);
    }
}

void inheritAttributes(StageShape& shape, const Override* method) {
    const auto inherit = [](uint32_t& value, uint32_t earlier) { value = value ? value : earlier; };
    for (; method; method = method->previous) {
        const ir::StageAttributes& written = method->details().attributes;
        if (!shape.threads[0]) {
            shape.threads = written.threads;
            shape.hasSquareQuads = written.hasSquareQuads;
        }
        inherit(shape.maxVertexCount, written.maxVertexCount);
        inherit(shape.instances, written.instances);
        inherit(shape.outputControlPoints, written.outputControlPoints);
        inherit(shape.domain, written.domain);
        inherit(shape.partitioning, written.partitioning);
        inherit(shape.topology, written.topology);
        shape.earlyDepthStencil |= written.earlyDepthStencil;
        if (!shape.patchConstantFunction && !written.patchConstantFunction.empty())
            shape.patchConstantFunction = &written.patchConstantFunction;
    }
}

uint32_t vertexCountOf(Primitive primitive) {
    constexpr std::array<uint32_t, 6> kCounts{0, 1, 2, 4, 3, 6};
    return kCounts[static_cast<size_t>(primitive)];
}

std::string_view readStageVariable(LinkedStage& stage, const ir::Parameter& parameter) {
    using enum ir::ParameterRole;
    if (parameter.role > TaskPayload)
        return maskOf(stage.stage) & ir::kRayStages ? "" : "only a ray-tracing stage has such a parameter";
    if (stage.stage != Stage::Mesh) return "only the mesh stage has 'vertices', 'primitives', 'indices' or a 'payload'";
    if (parameter.role == TaskPayload) return "";
    StageShape& shape = stage.shape;
    const uint32_t count = parameter.type.count();
    if (parameter.role == MeshVertices)
        return std::exchange(shape.maxVertexCount, count) ? "a mesh stage has one array of 'vertices'" : "";
    if (parameter.role == MeshIndices)
        shape.outputPrimitive = parameter.type.element().count() == 2 ? Primitive::Lines : Primitive::Triangles;
    const uint32_t before = std::exchange(shape.maxPrimitiveCount, count);
    return before && before != count ? "'primitives' and 'indices' must have one size" : "";
}

// Returns what is wrong with the parameter, or nothing.
std::string_view readParameter(LinkedStage& stage, const ir::Parameter& parameter, bool isPatchFunction, bool isPlain) {
    StageShape& shape = stage.shape;
    const bool isGeometry = stage.stage == Stage::Geometry;
    switch (parameter.role) {
        case ir::ParameterRole::Plain:
            if (parameter.stream != ir::kNone) return "";
            // An adapter states the shape of its stage's input with an array that has no semantic.
            if (isPlain && parameter.type.is(ir::TypeKind::Array)) break;
            return "a parameter of an entry method needs a semantic";
        case ir::ParameterRole::OutputStream:
            if (isPlain && ++shape.outputStreams > 1 &&
                (shape.outputPrimitive != Primitive::Points || parameter.primitive != Primitive::Points))
                return "a geometry stage can have several output streams only if each is a 'PointStream'";
            shape.outputPrimitive = parameter.primitive;
            return isGeometry ? "" : "only the geometry stage has an output stream";
        case ir::ParameterRole::Streams: return "";
        case ir::ParameterRole::Vertices: break;
        default: return readStageVariable(stage, parameter);
    }
    if (!traitsOf(stage.stage).takesSeveralVertices)
        return "only the hull, domain and geometry stages take several vertices";
    if (parameter.direction != ir::Direction::In) return "a stage cannot write to the vertices that it is given";
    const uint32_t count = parameter.type.count();
    if (!isPlain && parameter.type.element().streamsKind() == ir::StreamsKind::Output &&
        stage.stage == Stage::TessControl) {
        if (!isPatchFunction) return "only the patch-constant function sees the output control points";
        return count == shape.outputControlPoints ? "" : "the patch's size differs from 'outputcontrolpoints'";
    }
    if (shape.inputVertices && shape.inputVertices != count) return "the stage's input patches differ in size";
    shape.inputVertices = count;
    shape.inputPrimitive = parameter.primitive;
    if (isGeometry && parameter.primitive == Primitive::None)
        return "the geometry stage's input needs a primitive, such as 'triangle'";
    return isGeometry && vertexCountOf(parameter.primitive) != count ? "the array's size does not fit the primitive"
                                                                     : "";
}

void readSignature(Link& link, LinkedStage& stage, const EntryCall& call) {
    const ir::MethodDetails& method = call.method->details();
    if (call.method->declaration().function == ir::kNone) {
        reportError(link, codes::kAbstractCall, call.site(),
                    fmt::format("'{}' is abstract, and no mixin implements it", method.name.text));
    }
    for (const ir::Parameter& parameter : method.parameters) {
        const std::string_view fault =
            readParameter(stage, parameter, &call == &stage.patchConstants, link.plainFile != nullptr);
        if (!fault.empty())
            reportError(link, codes::kEntrySignature, {call.method->entry, parameter.location}, std::string(fault));
    }
    if (!method.result.is(ir::TypeKind::Void) && !method.result.is(ir::TypeKind::Streams) &&
        method.resultStream == ir::kNone) {
        reportError(link, codes::kEntrySignature, call.site(),
                    fmt::format("the result of '{}' needs a semantic, or must be void", method.name.text));
    }
}

void findPatchFunction(Link& link, LinkedStage& hull) {
    const ir::Name* name = hull.shape.patchConstantFunction;
    if (!name) return;
    hull.patchConstants.method = findByName(link, link.plainFile ? ir::Name(ir::patchAdapterName(name->text)) : *name);
    if (hull.patchConstants.method) return readSignature(link, hull, hull.patchConstants);
    reportError(link, codes::kEntrySignature, hull.main.site(),
                fmt::format("'patchconstantfunc' names '{}', but {}", name->text,
                            link.plainFile ? "the file has no such function" : "no mixin has that method"));
}

void checkShape(Link& link, LinkedStage& stage) {
    StageShape& shape = stage.shape;
    const auto require = [&](bool holds, std::string_view what) {
        if (holds) return;
        reportError(link, codes::kEntrySignature, stage.main.site(), fmt::format("'{}' needs {}", stage.name, what));
    };
    if (traitsOf(stage.stage).hasSharedMemory) require(shape.threads[0], "the attribute 'numthreads'");
    if (stage.stage == Stage::Mesh) {
        require(shape.maxVertexCount, link.plainFile ? "a parameter such as 'out vertices Vertex corners[3]'"
                                                     : "a parameter such as 'out vertices Output corners[3]'");
        require(shape.outputPrimitive != Primitive::None, "a parameter such as 'out indices uint3 triangles[1]'");
        require(
            shape.topology ==
                    (shape.outputPrimitive == Primitive::Lines ? 0U : uint32_t{spv::ExecutionModeOutputTrianglesEXT}) ||
                shape.outputPrimitive == Primitive::None,
            "the 'outputtopology' of its indices, \"triangle\" or \"line\"");
    } else if (stage.stage == Stage::Geometry) {
        require(shape.maxVertexCount, "the attribute 'maxvertexcount'");
        require(shape.inputVertices, "an input parameter, such as 'triangle Input input[3]'");
        require(shape.outputPrimitive != Primitive::None, "an output stream, such as 'inout TriangleStream<Output>'");
    } else if (stage.stage == Stage::TessControl) {
        require(shape.outputControlPoints, "the attribute 'outputcontrolpoints'");
        require(shape.partitioning, "the attribute 'partitioning'");
        for (const NodeMixin* entry : link.entries) {
            const uint32_t assumed = entry->fragment->assumedPartitioning;
            if (assumed == 0 || assumed == shape.partitioning) continue;
            require(false, fmt::format("the 'partitioning' for which '{}' rounds its tessellation factors",
                                       entry->fragment->self().name.text));
        }
        require(shape.domain || !link.plainFile, "the attribute 'domain'");
        require(shape.topology != spv::ExecutionModeOutputTrianglesEXT,
                "the 'outputtopology' \"triangle_cw\" or \"triangle_ccw\"");
        require(shape.patchConstantFunction, "the attribute 'patchconstantfunc'");
        if (!shape.inputVertices) shape.inputVertices = shape.outputControlPoints;
    } else if (stage.stage == Stage::TessEval) {
        const StageShape& hull = link.stage(Stage::TessControl).shape;
        if (!shape.domain) shape.domain = hull.domain;
        if (!shape.inputVertices) shape.inputVertices = hull.outputControlPoints;
        shape.partitioning = hull.partitioning;
        shape.topology = hull.topology;
        require(shape.domain, "the attribute 'domain'");
        require(!hull.domain || hull.domain == shape.domain, "the same 'domain' as 'HSMain'");
        require(!shape.domain || !link.has(Stage::TessControl) || shape.topology ||
                    shape.domain == spv::ExecutionModeIsolines,
                "the attribute 'outputtopology' on 'HSMain'");
        require(!hull.outputControlPoints || shape.inputVertices == hull.outputControlPoints,
                "a patch of the size that 'outputcontrolpoints' gives");
    }
}

}  // namespace

void choosePolicy(Link& link) {
    const std::span<CompiledMixin*> listed = link.root->mixins;
    if (!listed.empty() && listed.front()->fragment->kind == ir::ShaderKind::Pass) {
        link.policy.isolatesBlocks = true;
        link.policy.keepsMaterialBuffers = true;
        link.policy.hasInvariantPosition = true;
        link.policy.sufficientStages |= maskOf(Stage::Vertex);
    }
    for (NodeMixin* entry : link.entries) {
        const ir::Fragment& fragment = *entry->fragment;
        if ((!fragment.index.hasEntryMethod && link.entries.size() > 1) || fragment.kind != ir::ShaderKind::PlainHlsl)
            continue;
        link.plainFile = entry;
        if (link.entries.size() == 1) return;
        return reportError(link, codes::kEntryPoints, {entry, fragment.location},
                           "a plain HLSL file is a whole program, and cannot be mixed with other shaders");
    }
}

void pickEntryMethods(Link& link) {
    StageMask found = 0;
    for (size_t at = link.entries.size(); at-- > 0;) {
        NodeMixin& entry = *link.entries[at];
        if (!entry.fragment->index.hasEntryMethod) continue;
        for (LinkedStage& stage : link.stages) {
            const uint32_t method = entry.fragment->index.entryMethods[indexOf(stage.stage)];
            if (stage.exists || method == ir::kNone || !entry.has(entry.fragment->methods[method])) continue;
            stage.exists = true;
            stage.main.method = overrideOf(link, entry, method);
            found |= maskOf(stage.stage);
        }
    }
    if (found & (ir::kMeshStages | ir::kRayStages)) replaceRasterStages(link, found);
}

void findEntryPoints(Link& link) {
    pickEntryMethods(link);
    if (link.errorCount && link.plainFile) return;
    if (link.plainFile) {
        selectPlainStages(link);
    } else if (link.options.onlyStage) {
        reportError(link, codes::kEntryPoints, {}, "only a plain HLSL file can be linked one stage at a time");
    }
    checkPipeline(link);
    if (link.errorCount) return;
    for (LinkedStage& stage : link.stages) {
        if (!stage.exists) continue;
        inheritAttributes(stage.shape, stage.main.method);
        readSignature(link, stage, stage.main);
        for (const OtherEntry& other : stage.others) readSignature(link, stage, other.call);
        if (stage.stage == Stage::TessControl) findPatchFunction(link, stage);
        checkShape(link, stage);
    }
    if (link.options.supplyVertexStage && link.has(Stage::Fragment) && !link.has(Stage::Mesh))
        link.stage(Stage::Vertex).exists = true;
}

}  // namespace spvmix::mixer
