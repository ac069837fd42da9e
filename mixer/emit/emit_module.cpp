#include "mixer/emit/finishing.h"
#include "mixer/emit/function_copier.h"
#include "mixer/emit/order_statics.h"
#include "mixer/emit/ports.h"
#include "mixer/emit/thread_row.h"
#include "mixer/emit/wrapper.h"
#include "mixer/state/limits.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

/// Declares the execution modes of one entry point.
class ExecutionModes {
public:
    ExecutionModes(StageEmitter& out, uint32_t entry) : out_(out), shape_(out.stage.shape), entry_(entry) {}

    void declare() {
        switch (out_.stage.stage) {
            case Stage::TessControl:
                out_.writer.features.add(spv::CapabilityTessellation);
                add(spv::ExecutionModeOutputVertices, shape_.outputControlPoints);
                // A plain file's domain stage may be compiled apart, and does not repeat these.
                if (out_.link.plainFile) declareTessellator();
                break;
            case Stage::TessEval:
                out_.writer.features.add(spv::CapabilityTessellation);
                declareTessellator();
                break;
            case Stage::Geometry: declareGeometry(); break;
            case Stage::Fragment: declarePixel(); break;
            case Stage::Mesh:
                add(spv::ExecutionModeOutputVertices, shape_.maxVertexCount);
                add(spv::ExecutionModeOutputPrimitivesEXT, shape_.maxPrimitiveCount);
                add(shape_.outputPrimitive == Primitive::Lines ? spv::ExecutionModeOutputLinesEXT
                                                               : spv::ExecutionModeOutputTrianglesEXT);
                break;
            default: break;
        }
        if (out_.derivativeGroups) add(out_.derivativeGroups);
        if (runsAsOneRow(out_)) {
            add(spv::ExecutionModeLocalSize, shape_.threads[0] * shape_.threads[1] * shape_.threads[2], 1U, 1U);
            out_.addToHash(ir::combine(shape_.threads[0], shape_.threads[1], shape_.hasSquareQuads));
        } else if (traitsOf(out_.stage.stage).hasSharedMemory) {
            add(spv::ExecutionModeLocalSize, shape_.threads[0], shape_.threads[1], shape_.threads[2]);
        }
    }

private:
    template <class... Words>
    void add(uint32_t mode, Words... operands) {
        out_.writer.executionModes.add(spv::OpExecutionMode, entry_, mode, operands...);
        out_.addToHash(ir::combine(0, mode, operands...));
    }

    void declareTessellator() {
        for (const uint32_t mode : {shape_.domain, shape_.partitioning, shape_.topology})
            if (mode) add(mode);
    }

    void declareGeometry() {
        constexpr std::array kInputs{spv::ExecutionModeInputPoints, spv::ExecutionModeInputLines,
                                     spv::ExecutionModeInputLinesAdjacency, spv::ExecutionModeTriangles,
                                     spv::ExecutionModeInputTrianglesAdjacency};
        out_.writer.features.add(spv::CapabilityGeometry);
        add(kInputs[static_cast<size_t>(shape_.inputPrimitive) - 1]);
        add(shape_.outputPrimitive == Primitive::Points  ? spv::ExecutionModeOutputPoints
            : shape_.outputPrimitive == Primitive::Lines ? spv::ExecutionModeOutputLineStrip
                                                         : spv::ExecutionModeOutputTriangleStrip);
        add(spv::ExecutionModeOutputVertices, shape_.maxVertexCount);
        add(spv::ExecutionModeInvocations, std::max(shape_.instances, 1U));
    }

    void declarePixel() {
        add(spv::ExecutionModeOriginUpperLeft);
        if (shape_.earlyDepthStencil) add(spv::ExecutionModeEarlyFragmentTests);
        for (const Port& port : out_.stage.outputs) {
            const ir::SystemValue value = port.stream->semantic.systemValue;
            if (port.builtIn == spv::BuiltInFragDepth) add(spv::ExecutionModeDepthReplacing);
            if (value == ir::SystemValue::DepthGreater) add(spv::ExecutionModeDepthGreater);
            if (value == ir::SystemValue::DepthLess) add(spv::ExecutionModeDepthLess);
            if (value == ir::SystemValue::StencilRef) add(spv::ExecutionModeStencilRefReplacingEXT);
        }
    }

    StageEmitter& out_;
    const StageShape& shape_;
    uint32_t entry_;
};

void emitStage(StageEmitter& out) {
    if (out.mask & ir::kRayStages) out.writer.features.add(spv::CapabilityRayTracingKHR);
    if (out.mask & ir::kMeshStages) out.writer.requireCapability(spv::CapabilityMeshShadingEXT, "SPV_EXT_mesh_shader");
    declarePorts(out);
    FunctionCopier copier(out);
    const auto include = [&](LinkedFunction& function, Site site) {
        copier.include(function, site);
        out.addToHash(function.hash);
    };
    for (const EntryCall* call : {&out.stage.main, &out.stage.patchConstants})
        if (call->method) include(*call->function, call->site());
    for (LinkedVariable* variable : out.link.eagerStatics)
        if (Link::runsInitialiser(out.stage, *variable)) out.use(*variable);
    // An initialiser may use further statics, so the list grows on the way.
    for (size_t i = 0; i < out.initialised.size(); ++i)
        include(*out.initialised[i]->initialiser, out.initialised[i]->site());
    orderStatics(out);

    const uint32_t entry = emitWrapper(out);
    ExecutionModes(out, entry).declare();
    const ir::StageTraits& traits = traitsOf(out.stage.stage);
    if (out.interface.size() > kMaxVariables || out.writer.idBound() > kMaxIdBound) {
        reportError(out.link, codes::kLinkLimit, out.stage.main.method ? out.stage.main.site() : Site{},
                    fmt::format("the {} stage needs more than {} variables or {} ids", traits.title, kMaxVariables,
                                kMaxIdBound));
        return;
    }
    out.writer.name(entry, out.stage.name);
    out.writer.entryPoints.addWithText(spv::OpEntryPoint, {static_cast<uint32_t>(traits.model), entry}, out.stage.name,
                                       out.interface.span());
}

/// Each lists its own variables, so the stage's marks are taken off after each. `used` gets the variables that had one.
void emitOtherEntries(Link& link, ir::ModuleWriter& writer, const LinkedStage& stage,
                      ir::ArenaVector<LinkedVariable*>& used) {
    constexpr StageMask kEarlierEntry = 1U << 31;  // Keeps a function shared.
    for (OtherEntry& other : stage.others) {
        LinkedStage alone = stage;
        alone.name = other.name;
        alone.main = other.call;
        StageEmitter out(link, writer, alone);
        emitStage(out);
        other.hash = alone.hash;
        for (LinkedFunction* function : out.included)
            function->emittedIn = (function->emittedIn & ~out.mask) | kEarlierEntry;
        for (LinkedVariable* variable : out.introduced) {
            variable->emittedIn &= ~out.mask;
            if (variable->buffer) variable->buffer->emittedIn &= ~out.mask;
        }
        used.append(out.introduced.span());
    }
}

}  // namespace

void emitModule(Link& link, ir::ModuleWriter& writer) {
    for (LinkedStage& stage : link.stages) {
        if (!stage.exists) continue;
        ir::ArenaVector<LinkedVariable*> usedByOthers(link.arena, 0);
        emitOtherEntries(link, writer, stage, usedByOthers);
        StageEmitter out(link, writer, stage);
        emitStage(out);
        for (LinkedVariable* variable : usedByOthers) {
            variable->emittedIn |= out.mask;
            if (variable->buffer) variable->buffer->emittedIn |= out.mask;
        }
    }
    if (link.errorCount) return;
    retypePushedPointers(link, writer);
    settleDiscards(link, writer);
    markPrecise(link, writer);
    markNonUniform(link, writer);
    settleImageFormats(link, writer);
    declareNarrowStorage(link, writer);
    findComparingSamplers(link, writer);
}

}  // namespace spvmix::mixer
