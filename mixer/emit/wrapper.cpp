#include "mixer/emit/wrapper.h"

#include "mixer/emit/ports.h"
#include "mixer/emit/stage_variables.h"

namespace spvmix::mixer {

namespace {

using ir::Direction;
using ir::ParameterRole;

/// A call of an entry method. SPIR-V wants a function's variables first, so it is made in two steps.
class WrappedCall {
public:
    WrappedCall(StageEmitter& out, const EntryCall& call) : out_(out), call_(call) {
        if (call.method) parameters_ = call.method->details().parameters;
        variables_ = out.link.arena.array<uint32_t>(parameters_.size());
        for (size_t i = 0; i < parameters_.size(); ++i) {
            if (parameters_[i].direction == Direction::In || parameters_[i].isLeftOut()) continue;
            const uint32_t type = out.writer.type(parameters_[i].type);
            const uint32_t pointer = out.writer.pointerType(ir::Storage::Function, type);
            variables_[i] =
                out.value(spv::OpVariable, pointer, spv::StorageClassFunction, out.writer.nullConstant(type));
        }
    }

    /// Returns what the stage's outputs are to be taken from.
    StreamValue emit() {
        if (!call_.method) return {};
        ir::ArenaVector<uint32_t> arguments(out_.link.arena, parameters_.size());
        for (size_t i = 0; i < parameters_.size(); ++i) {
            const ir::Parameter& parameter = parameters_[i];
            if (parameter.isLeftOut()) continue;
            const uint32_t argument = parameter.direction == Direction::Out ? 0 : argumentFor(parameter);
            if (variables_[i] && argument) out_.writer.functions.add(spv::OpStore, variables_[i], argument);
            arguments.push(variables_[i] ? variables_[i] : argument);
        }
        const ir::MethodDetails& method = call_.method->details();
        const uint32_t resultType = out_.writer.type(method.result);
        const uint32_t result = out_.writer.newId();
        out_.writer.functions.addWithList(spv::OpFunctionCall, {resultType, result, call_.function->id},
                                          arguments.span());

        for (size_t i = 0; i < parameters_.size(); ++i) {
            const ir::Parameter& parameter = parameters_[i];
            if (variables_[i])
                receive(out_.value(spv::OpLoad, out_.writer.type(parameter.type), variables_[i]), parameter.type,
                        parameter.stream);
        }
        if (!method.result.is(ir::TypeKind::Void)) receive(result, method.result, method.resultStream);
        return outputs_;
    }

private:
    LinkedVariable& streamAt(uint32_t index) {
        LinkedVariable& stream = out_.link.variable(*call_.method->entry, index);
        out_.use(stream);
        out_.addToHash(stream.ordinal);
        return stream;
    }

    uint32_t argumentFor(const ir::Parameter& parameter) {
        if (parameter.role == ParameterRole::Vertices) return readVertices(out_, parameter.type);
        if (parameter.role == ParameterRole::Streams) return convertStreams(out_, {}, parameter.type.streamsKind());
        if (parameter.stream == ir::kNone) return out_.writer.nullConstant(out_.writer.type(parameter.type));
        return out_.load(streamAt(parameter.stream));
    }

    void receive(uint32_t id, const ir::Type& type, uint32_t stream) {
        if (!type.is(ir::TypeKind::Streams)) return out_.store(streamAt(stream), id);
        if (type.streamsKind() != ir::StreamsKind::Output) return storeStreams(out_, {id, type.streamsKind()});
        outputs_ = {id, ir::StreamsKind::Output};
    }

    StageEmitter& out_;
    const EntryCall& call_;
    std::span<const ir::Parameter> parameters_;
    std::span<uint32_t> variables_;
    StreamValue outputs_;
};

// The patch-constant function runs once, in invocation 0, after every control point is written.
void emitPatchConstants(StageEmitter& out, WrappedCall& call, uint32_t invocation) {
    ir::ModuleWriter& writer = out.writer;
    const auto number = [&](uint32_t value) { return writer.scalarConstant(Scalar::UInt, value); };
    const uint32_t zero = number(0);
    const uint32_t workgroup = number(spv::ScopeWorkgroup);
    writer.functions.add(spv::OpControlBarrier, workgroup, number(spv::ScopeInvocation), zero);
    const uint32_t isFirst = out.value(spv::OpIEqual, writer.type(ir::Type::scalar(Scalar::Bool)), invocation, zero);
    const uint32_t body = writer.newId();
    const uint32_t end = writer.newId();
    writer.functions.add(spv::OpSelectionMerge, end, spv::SelectionControlMaskNone);
    writer.functions.add(spv::OpBranchConditional, isFirst, body, end);
    writer.functions.add(spv::OpLabel, body);
    if (out.link.plainFile) readOwnOutputs(out);
    call.emit();
    writePatchOutputs(out);
    writer.functions.add(spv::OpBranch, end);
    writer.functions.add(spv::OpLabel, end);
}

}  // namespace

uint32_t emitWrapper(StageEmitter& out) {
    ir::ModuleWriter& writer = out.writer;
    const uint32_t voidType = writer.type({});
    const uint32_t id =
        out.value(spv::OpFunction, voidType, spv::FunctionControlMaskNone, writer.functionType(voidType));
    writer.functions.add(spv::OpLabel, writer.newId());
    WrappedCall main(out, out.stage.main);
    WrappedCall patchConstants(out, out.stage.patchConstants);

    readInputs(out);
    if (out.mask & ir::kMeshStages) clearMeshCounts(out);
    for (const LinkedVariable* variable : out.initialised)
        out.value(spv::OpFunctionCall, voidType, variable->initialiser->id);
    const StreamValue outputs = main.emit();
    if (out.stage.stage == Stage::TessControl) {
        const uint32_t invocation = readIndex(out, spv::BuiltInInvocationId);
        writeOutputs(out, outputs, invocation);
        emitPatchConstants(out, patchConstants, invocation);
    } else if (out.stage.stage != Stage::Geometry && out.stage.stage != Stage::Mesh) {
        writeOutputs(out, outputs);
    }
    if (out.stage.stage == Stage::Task) {
        emitMeshTasks(out);
    } else if (out.stage.stage == Stage::Mesh) {
        emitMeshOutputs(out);
    } else {
        writer.functions.add(spv::OpReturn);
    }
    writer.functions.add(spv::OpFunctionEnd);
    if (out.stage.stage == Stage::Geometry) finishVertexStreams(out);
    return id;
}

}  // namespace spvmix::mixer
