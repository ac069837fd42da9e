// Wave and quad intrinsics, which are SPIR-V's subgroup operations.
#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

using Rows = std::span<const RValue>;
using enum Domain;

Operand subgroup(Invocation& call) {
    return call.code.word(spv::ScopeSubgroup);
}

/// Calls `apply` with the first argument, or with each of its rows.
template <class Apply>
RValue onValue(Invocation& call, const Apply& apply) {
    const RValue value = call.numeric(0);
    return value ? call.code.byRows({&value, 1}, [&](Rows row) { return apply(row[0]); }) : value;
}

RValue isFirstLane(Invocation& call) {
    return call.code.op(spv::OpGroupNonUniformElect, boolType(), {subgroup(call)});
}

RValue laneIndex(Invocation& call) {
    return call.lowerer.loadSystemValue("SV_WaveLaneIndex", uintType());
}

RValue laneCount(Invocation& call) {
    return call.lowerer.loadSystemValue("SV_WaveLaneCount", uintType());
}

template <spv::Op opcode>
RValue vote(Invocation& call) {
    const RValue flag = call.argument(0, boolType());
    const Type type = opcode == spv::OpGroupNonUniformBallot ? uintType(4) : boolType();
    return flag ? call.code.op(opcode, type, {subgroup(call), flag.id}) : flag;
}

template <spv::GroupOperation operation>
RValue countBits(Invocation& call) {
    const RValue ballot = vote<spv::OpGroupNonUniformBallot>(call);
    if (!ballot) return {};
    return call.code.op(spv::OpGroupNonUniformBallotBitCount, uintType(),
                        {subgroup(call), Operand::literal(operation), ballot.id});
}

RValue allEqual(Invocation& call) {
    return onValue(call, [&](const RValue& value) {
        std::vector<RValue> flags;
        for (uint32_t i = 0; i < value.type.columns(); ++i) {
            flags.push_back(call.code.op(spv::OpGroupNonUniformAllEqual, boolType(),
                                         {subgroup(call), call.code.part(value, i).id}));
        }
        return call.code.construct(value.type.withScalar(Scalar::Bool), flags);
    });
}

template <spv::GroupOperation operation>
RValue arithmetic(Invocation& call) {
    return onValue(call, [&](const RValue& value) {
        return call.code.op(call.intrinsic.codes.of(value.type.scalarKind()), value.type,
                            {subgroup(call), Operand::literal(operation), value.id});
    });
}

RValue readFirst(Invocation& call) {
    return onValue(call, [&](const RValue& value) {
        return call.code.op(spv::OpGroupNonUniformBroadcastFirst, value.type, {subgroup(call), value.id});
    });
}

RValue readWith(Invocation& call, spv::Op opcode, Operand selector) {
    return onValue(call, [&](const RValue& value) {
        return call.code.op(opcode, value.type, {subgroup(call), value.id, selector});
    });
}

RValue readLane(Invocation& call) {
    const RValue lane = call.argument(1, uintType());
    return lane ? readWith(call, spv::OpGroupNonUniformShuffle, lane.id) : lane;
}

template <uint32_t direction>
RValue readAcross(Invocation& call) {
    return readWith(call, spv::OpGroupNonUniformQuadSwap, call.code.word(direction));
}

RValue readQuadLane(Invocation& call) {
    Emitter& code = call.code;
    const RValue lane = call.argument(1, uintType());
    if (!lane) return {};
    if (lane.id.isConstant()) return readWith(call, spv::OpGroupNonUniformQuadBroadcast, lane.id);
    // SPIR-V 1.4 takes a constant lane only.
    RValue result = readWith(call, spv::OpGroupNonUniformQuadBroadcast, code.word(0));
    for (uint32_t i = 1; result && i < 4; ++i) {
        const RValue other = readWith(call, spv::OpGroupNonUniformQuadBroadcast, code.word(i));
        result = code.select(code.binary(ast::Op::Equal, lane, code.number(uintType(), i)), other, result);
    }
    return result;
}

/// Which lanes take part depends on the control flow, so none of these counts as pure.
constexpr Intrinsic wave(std::string_view name, uint8_t count, RValue (*lower)(Invocation&), Domain domain = Any,
                         Opcodes codes = {}) {
    return {name, count, count, lower, domain, codes, 0, true};
}

constexpr auto kReduce = spv::GroupOperationReduce;
constexpr auto kPrefix = spv::GroupOperationExclusiveScan;
constexpr Opcodes kSum{spv::OpGroupNonUniformFAdd, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformIAdd};
constexpr Opcodes kProduct{spv::OpGroupNonUniformFMul, spv::OpGroupNonUniformIMul, spv::OpGroupNonUniformIMul};
constexpr Opcodes kMin{spv::OpGroupNonUniformFMin, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformUMin};
constexpr Opcodes kMax{spv::OpGroupNonUniformFMax, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformUMax};

constexpr Intrinsic bitwise(std::string_view name, spv::Op opcode) {
    return wave(name, 1, arithmetic<kReduce>, Integer, {0, opcode, opcode});
}

constexpr auto kWaveIntrinsics = std::to_array<Intrinsic>({
    wave("WaveIsFirstLane", 0, isFirstLane),
    wave("WaveGetLaneIndex", 0, laneIndex),
    wave("WaveGetLaneCount", 0, laneCount),
    wave("WaveActiveAnyTrue", 1, vote<spv::OpGroupNonUniformAny>),
    wave("WaveActiveAllTrue", 1, vote<spv::OpGroupNonUniformAll>),
    wave("WaveActiveBallot", 1, vote<spv::OpGroupNonUniformBallot>),
    wave("WaveActiveAllEqual", 1, allEqual),
    wave("WaveActiveCountBits", 1, countBits<kReduce>),
    wave("WavePrefixCountBits", 1, countBits<kPrefix>),
    wave("WaveActiveSum", 1, arithmetic<kReduce>, Number, kSum),
    wave("WaveActiveProduct", 1, arithmetic<kReduce>, Number, kProduct),
    wave("WaveActiveMin", 1, arithmetic<kReduce>, Number, kMin),
    wave("WaveActiveMax", 1, arithmetic<kReduce>, Number, kMax),
    wave("WavePrefixSum", 1, arithmetic<kPrefix>, Number, kSum),
    wave("WavePrefixProduct", 1, arithmetic<kPrefix>, Number, kProduct),
    bitwise("WaveActiveBitAnd", spv::OpGroupNonUniformBitwiseAnd),
    bitwise("WaveActiveBitOr", spv::OpGroupNonUniformBitwiseOr),
    bitwise("WaveActiveBitXor", spv::OpGroupNonUniformBitwiseXor),
    wave("WaveReadLaneFirst", 1, readFirst),
    wave("WaveReadLaneAt", 2, readLane),
    wave("QuadReadAcrossX", 1, readAcross<0>),
    wave("QuadReadAcrossY", 1, readAcross<1>),
    wave("QuadReadAcrossDiagonal", 1, readAcross<2>),
    wave("QuadReadLaneAt", 2, readQuadLane),
});

}  // namespace

Intrinsics waveIntrinsics() {
    return kWaveIntrinsics;
}

}  // namespace spvmix::frontend::sema
