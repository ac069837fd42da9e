#include "mixer/emit/emitted_code.h"
#include "ir/types/sparse_opcodes.h"

#include <utility>

namespace spvmix::mixer {

namespace {

/// Whether an instruction of a function has a type and a result.
bool givesValue(spv::Op opcode) {
    switch (opcode) {
        case spv::OpLine:
        case spv::OpFunctionEnd:
        case spv::OpStore:
        case spv::OpImageWrite:
        case spv::OpEmitVertex:
        case spv::OpEndPrimitive:
        case spv::OpControlBarrier:
        case spv::OpMemoryBarrier:
        case spv::OpDemoteToHelperInvocationEXT: return false;
        default: return opcode < spv::OpLoopMerge || opcode > spv::OpUnreachable;
    }
}

/// The positions of the operands that feed the result, without any literal.
ir::Range sourcesOf(Instruction instruction) {
    const auto size = static_cast<uint32_t>(instruction.words.size());
    const spv::Op opcode = ir::withoutSparse(instruction.opcode());
    if (opcode >= spv::OpImageSampleImplicitLod && opcode <= spv::OpImageRead) return {3, 2};
    if (opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformLogicalXor) return {5, 1};
    switch (opcode) {
        case spv::OpVariable: return {};
        case spv::OpCompositeExtract:
        case spv::OpImageTexelPointer:
        case spv::OpArrayLength: return {3, 1};
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle: return {3, 2};
        case spv::OpGroupNonUniformBallotBitCount:
        case spv::OpExtInst: return {5, std::max(size, 5U) - 5};
        default: return {3, std::max(size, 3U) - 3};
    }
}

}  // namespace

ValueFlow::ValueFlow(const ir::ModuleWriter& writer) : nodes_(writer.idBound()) {
    forEachInstruction(writer.declarations, [&](Instruction declaration) {
        const bool isType = declaration.opcode() <= spv::OpTypeFunction;
        nodes_[declaration[isType ? 1 : 2]].definition = declaration;
    });
    forEachInstruction(writer.functions, [&](Instruction instruction) {
        if (instruction.is(spv::OpStore)) connect(instruction[2], variableOf(instruction[1]));
        if (instruction.is(spv::OpReturnValue)) connect(instruction[1], function_);
        const uint32_t result = instruction[2];
        const bool isNew = result != 0 && result < nodes_.size() && nodes_[result].definition.words.empty();
        if (givesValue(instruction.opcode()) && isNew) addOperation(instruction);
    });
}

void ValueFlow::connect(uint32_t source, uint32_t user) {
    if (source == 0 || user == 0 || source >= nodes_.size() || user >= nodes_.size()) return;
    const auto count = static_cast<uint32_t>(edges_.size());
    edges_.push_back({user, std::exchange(nodes_[source].lastEdge, count), Direction::ToUsers});
    edges_.push_back({source, std::exchange(nodes_[user].lastEdge, count + 1), Direction::ToSources});
}

void ValueFlow::addOperation(Instruction instruction) {
    const uint32_t result = instruction[2];
    nodes_[result].definition = instruction;
    if (instruction.is(spv::OpFunction)) {
        function_ = lastParameter_ = result;
    } else if (instruction.is(spv::OpFunctionParameter)) {
        nodes_[std::exchange(lastParameter_, result)].nextParameter = result;
    } else if (instruction.is(spv::OpFunctionCall)) {
        addCall(instruction);
    } else {
        if (instruction.is(spv::OpAccessChain)) nodes_[result].variable = variableOf(instruction[3]);
        const ir::Range sources = sourcesOf(instruction);
        for (uint32_t at = sources.first; at < sources.end(); ++at) connect(instruction[at], result);
    }
}

// A function is emitted after all that it calls, so the callee's parameters are known.
void ValueFlow::addCall(Instruction call) {
    connect(call[3], call[2]);
    uint32_t parameter = call[3] < nodes_.size() ? call[3] : 0;
    for (size_t at = 4; at < call.words.size(); ++at) {
        parameter = nodes_[parameter].nextParameter;
        connect(call[at], parameter);
        const Instruction type = typeOf(parameter);
        if (type.is(spv::OpTypePointer) && type[2] == spv::StorageClassFunction)
            connect(parameter, variableOf(call[at]));
    }
}

uint32_t ValueFlow::variableOf(uint32_t pointer) const {
    return pointer < nodes_.size() && nodes_[pointer].variable != 0 ? nodes_[pointer].variable : pointer;
}

}  // namespace spvmix::mixer
