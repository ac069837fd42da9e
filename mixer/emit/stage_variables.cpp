#include "mixer/emit/stage_variables.h"

#include "ir/fragment/stage_variables.h"
#include "mixer/emit/emitted_code.h"
#include "mixer/emit/ports.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

/// Null if no code mentions it.
LinkedVariable* findHidden(StageEmitter& out, const ir::Variable& like) {
    if (!out.link.plainFile) {
        LinkedVariable* shared = out.link.stageVariables.find(like.name.hash);
        return shared && shared->type() == like.type ? shared : nullptr;
    }
    const std::vector<ir::Variable>& variables = out.link.plainFile->fragment->variables;
    for (auto i = static_cast<uint32_t>(variables.size()); i-- > 0;)
        if (variables[i].name == like.name && variables[i].type == like.type)
            return &out.link.variable(*out.link.plainFile, i);
    return nullptr;
}

uint32_t unsignedConstant(StageEmitter& out, uint32_t value) {
    return out.writer.scalarConstant(Scalar::UInt, value);
}

void awaitGroup(StageEmitter& out) {
    const uint32_t group = unsignedConstant(out, spv::ScopeWorkgroup);
    const uint32_t semantics = unsignedConstant(
        out, uint32_t{spv::MemorySemanticsWorkgroupMemoryMask} | uint32_t{spv::MemorySemanticsAcquireReleaseMask});
    out.writer.functions.add(spv::OpControlBarrier, group, group, semantics);
}

std::array<uint32_t, 3> awaitCounts(StageEmitter& out) {
    awaitGroup(out);
    const ir::Variable like = ir::meshCountsVariable();
    LinkedVariable* counts = findHidden(out, like);
    const uint32_t all = counts ? out.load(*counts) : out.writer.nullConstant(out.writer.type(like.type));
    return {out.extract(all, like.type.element(), 0), out.extract(all, like.type.element(), 1),
            out.extract(all, like.type.element(), 2)};
}

/// The threads of the group take turns at the indices below `count`. `body` is given the id of one, and adds no block.
template <class Body>
void shareOut(StageEmitter& out, uint32_t thread, uint32_t count, const Body& body) {
    ir::ModuleWriter& writer = out.writer;
    const uint32_t type = writer.type(ir::Type::scalar(Scalar::UInt));
    const std::array<uint32_t, 3>& threads = out.stage.shape.threads;
    const uint32_t step = unsignedConstant(out, threads[0] * threads[1] * threads[2]);
    const uint32_t before = writer.newId(6);
    const uint32_t header = before + 1, inside = before + 2, continuing = before + 3, end = before + 4,
                   next = before + 5;
    const auto enter = [&](uint32_t label) {
        writer.functions.add(spv::OpBranch, label);
        writer.functions.add(spv::OpLabel, label);
    };
    enter(before);
    enter(header);
    const uint32_t index = out.value(spv::OpPhi, type, thread, before, next, continuing);
    const uint32_t isBelow = out.value(spv::OpULessThan, writer.type(ir::Type::scalar(Scalar::Bool)), index, count);
    writer.functions.add(spv::OpLoopMerge, end, continuing, spv::LoopControlMaskNone);
    writer.functions.add(spv::OpBranchConditional, isBelow, inside, end);
    writer.functions.add(spv::OpLabel, inside);
    body(index);
    enter(continuing);
    writer.functions.add(spv::OpIAdd, type, next, index, step);
    writer.functions.add(spv::OpBranch, header);
    writer.functions.add(spv::OpLabel, end);
}

void writeIndices(StageEmitter& out, const ir::Type& array, uint32_t item, uint32_t index) {
    ir::ModuleWriter& writer = out.writer;
    const uint32_t variable = out.interface.push(writer.variable(ir::Storage::Output, writer.type(array)));
    writer.decorate(
        variable, spv::DecorationBuiltIn,
        array.element().count() == 2 ? spv::BuiltInPrimitiveLineIndicesEXT : spv::BuiltInPrimitiveTriangleIndicesEXT);
    const uint32_t pointer = out.value(
        spv::OpAccessChain, writer.pointerType(ir::Storage::Output, writer.type(array.element())), variable, index);
    writer.functions.add(spv::OpStore, pointer, item);
}

void checkPayload(StageEmitter& out, const ir::Parameter& parameter) {
    const LinkedVariable* payload = findHidden(out, ir::stageVariable(parameter.role, parameter.type));
    if (!payload || !(payload->emittedIn & out.mask) || (payload->emittedIn & maskOf(Stage::Task))) return;
    reportError(
        out.link, codes::kEntrySignature, {out.stage.main.method->entry, parameter.location},
        fmt::format("this payload needs an 'ASMain' that passes a '{}' to 'DispatchMesh'", parameter.type.text()));
}

}  // namespace

void emitAppendedVertex(StageEmitter& out, uint32_t vertexStream) {
    uint32_t position = 0;
    for (const ir::Parameter& parameter : out.stage.main.method->details().parameters) {
        if (parameter.role != ir::ParameterRole::OutputStream || position++ != vertexStream) continue;
        if (LinkedVariable* vertex = findHidden(out, ir::stageVariable(parameter.role, parameter.type)))
            writeItem(out, out.load(*vertex), parameter.type, ir::rateOfVertexStream(vertexStream));
    }
    if (out.stage.shape.outputStreams <= 1) return out.writer.functions.add(spv::OpEmitVertex);
    out.writer.functions.add(spv::OpEmitStreamVertex, unsignedConstant(out, vertexStream));
}

void finishVertexStreams(StageEmitter& out) {
    if (out.stage.shape.outputStreams <= 1) return;
    out.writer.requireCapability(spv::CapabilityGeometryStreams);
    // SPIR-V has this instruction for a single stream only, and points have no strip to end.
    filterInstructions(out.writer.functions, [](Instruction each) { return !each.is(spv::OpEndPrimitive); });
}

void clearMeshCounts(StageEmitter& out) {
    LinkedVariable* counts = findHidden(out, ir::meshCountsVariable());
    if (!counts) return;
    out.store(*counts, out.writer.nullConstant(out.writer.type(counts->type())));
    awaitGroup(out);
}

void emitMeshTasks(StageEmitter& out) {
    const std::array<uint32_t, 3> counts = awaitCounts(out);
    ir::ArenaVector<uint32_t> payloads(out.link.arena);
    for (const LinkedVariable* variable : out.introduced)
        if (variable->is(ir::VariableKind::TaskPayload)) payloads.push(variable->id);
    if (payloads.size() != 1) {
        reportError(out.link, codes::kEntrySignature, out.stage.main.site(),
                    fmt::format("'{}' must call 'DispatchMesh', with one type of payload", out.stage.name));
    }
    out.writer.functions.addWithList(spv::OpEmitMeshTasksEXT, {counts[0], counts[1], counts[2]}, payloads.span());
}

void emitMeshOutputs(StageEmitter& out) {
    using enum ir::ParameterRole;
    const std::array<uint32_t, 3> counts = awaitCounts(out);
    out.writer.functions.add(spv::OpSetMeshOutputsEXT, counts[0], counts[1]);
    const uint32_t thread = readIndex(out, spv::BuiltInLocalInvocationIndex);
    for (const ir::Parameter& parameter : out.stage.main.method->details().parameters) {
        if (parameter.role == TaskPayload && !out.link.plainFile) checkPayload(out, parameter);
        if (parameter.role != MeshVertices && parameter.role != MeshPrimitives && parameter.role != MeshIndices)
            continue;
        LinkedVariable* array = findHidden(out, ir::stageVariable(parameter.role, parameter.type));
        if (!array) continue;
        const ir::Type type = parameter.type.element();
        if (type.dependsOnStage()) declareStreamTypes(out);
        shareOut(out, thread, counts[parameter.role == MeshVertices ? 0 : 1], [&](uint32_t index) {
            const uint32_t pointerType = out.writer.pointerType(ir::Storage::Workgroup, out.writer.type(type));
            const uint32_t pointer = out.value(spv::OpAccessChain, pointerType, out.use(*array), index);
            const uint32_t item = out.value(spv::OpLoad, out.writer.type(type), pointer);
            if (parameter.role == MeshIndices) return writeIndices(out, parameter.type, item, index);
            writeItem(out, item, type,
                      parameter.role == MeshPrimitives ? ir::PortRate::Primitive : ir::PortRate::Single, index);
        });
    }
    out.writer.functions.add(spv::OpReturn);
}

}  // namespace spvmix::mixer
