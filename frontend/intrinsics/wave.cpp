// Wave and quad intrinsics, which are SPIR-V's subgroup operations.
#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

using enum Domain;

Operand subgroup(Invocation& call) {
    return call.code.word(spv::ScopeSubgroup);
}

/// Calls `apply` with each scalar or vector that the value holds, and joins the results.
template <class Apply>
RValue onVectorsOf(Emitter& code, const RValue& value, const Apply& apply) {
    if (value.type.isNumeric()) return code.byRows({&value, 1}, [&](Rows row) { return apply(row[0]); });
    std::vector<RValue> parts;
    parts.reserve(value.type.count());
    for (uint32_t i = 0; i < value.type.count(); ++i) parts.push_back(onVectorsOf(code, code.part(value, i), apply));
    return code.construct(value.type, parts);
}

template <class Apply>
RValue onValue(Invocation& call, const Apply& apply) {
    return onVectorsOf(call.code, call[0], apply);
}

RValue isFirstLane(Invocation& call) {
    return call.code.op(spv::OpGroupNonUniformElect, boolType(), {subgroup(call)});
}

RValue hiddenArgument(Invocation& call) {
    return call[0];
}

template <Scalar scalar, uint32_t size = 1>
Type matchFlag(Match& match) {
    match.take(boolType());
    return Type::vector(scalar, size);
}

template <spv::Op opcode>
RValue vote(Invocation& call) {
    const Type type = opcode == spv::OpGroupNonUniformBallot ? uintType(4) : boolType();
    return call.code.op(opcode, type, {subgroup(call), call[0].id});
}

template <spv::GroupOperation operation>
RValue countVotes(Invocation& call) {
    const RValue ballot = vote<spv::OpGroupNonUniformBallot>(call);
    return call.code.op(spv::OpGroupNonUniformBallotBitCount, uintType(),
                        {subgroup(call), Operand::literal(operation), ballot.id});
}

RValue allEqual(Invocation& call) {
    return onValue(call, [&](const RValue& value) {
        std::vector<RValue> flags;
        flags.reserve(value.type.columns());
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

/// What is only moved between lanes may be a struct or an array.
Type matchMoved(Match& match) {
    const Type& given = match.next().type;
    return isData(given) && !given.isNumeric() ? match.take(given) : match.takeNumeric();
}

Type matchLane(Match& match) {
    Type type = matchMoved(match);
    match.take(uintType());
    return type;
}

RValue readLane(Invocation& call) {
    return readWith(call, spv::OpGroupNonUniformShuffle, call[1].id);
}

template <uint32_t direction>
RValue readAcross(Invocation& call) {
    return readWith(call, spv::OpGroupNonUniformQuadSwap, call.code.word(direction));
}

RValue readQuadLane(Invocation& call) {
    Emitter& code = call.code;
    const RValue& lane = call[1];
    if (lane.id.isConstant()) return readWith(call, spv::OpGroupNonUniformQuadBroadcast, lane.id);
    // SPIR-V 1.4 takes a constant lane only.
    RValue result = readWith(call, spv::OpGroupNonUniformQuadBroadcast, code.word(0));
    for (uint32_t i = 1; i < 4; ++i) {
        const RValue other = readWith(call, spv::OpGroupNonUniformQuadBroadcast, code.word(i));
        result = code.select(code.binary(ast::Op::Equal, lane, code.number(uintType(), i)), other, result);
    }
    return result;
}

template <ast::Op join>
RValue quadVote(Invocation& call) {
    RValue result = call[0];
    // Joining along the row, and then along the column, reaches all four.
    for (const uint32_t direction : {0, 1}) {
        const RValue other = call.code.op(spv::OpGroupNonUniformQuadSwap, boolType(),
                                          {subgroup(call), result.id, call.code.word(direction)});
        result = call.code.binary(join, result, other);
    }
    return result;
}

RValue isHelperLane(Invocation& call) {
    return call.code.op(spv::OpIsHelperInvocationEXT, boolType(), {});
}

/// Which lanes take part depends on the control flow, so each of these counts as having an effect.
constexpr Intrinsic wave(std::string_view name, uint8_t count, Type (*match)(Match&), RValue (*emit)(Invocation&),
                         Domain domain = Any, Opcodes codes = {}) {
    return {name, count, count, match, emit, domain, codes, Effect::Some};
}

constexpr Intrinsic laneQuery(std::string_view name, HiddenArgument value) {
    return {name, 0, 0, noArgumentsGiving<Scalar::UInt>, hiddenArgument, Any, {}, Effect::Some, value};
}

constexpr auto kReduce = spv::GroupOperationReduce;
constexpr auto kPrefix = spv::GroupOperationExclusiveScan;
constexpr Opcodes kSum{spv::OpGroupNonUniformFAdd, spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformIAdd};
constexpr Opcodes kProduct{spv::OpGroupNonUniformFMul, spv::OpGroupNonUniformIMul, spv::OpGroupNonUniformIMul};
constexpr Opcodes kMin{spv::OpGroupNonUniformFMin, spv::OpGroupNonUniformSMin, spv::OpGroupNonUniformUMin};
constexpr Opcodes kMax{spv::OpGroupNonUniformFMax, spv::OpGroupNonUniformSMax, spv::OpGroupNonUniformUMax};

constexpr Intrinsic bitwise(std::string_view name, spv::Op opcode) {
    return wave(name, 1, unified, arithmetic<kReduce>, Integer, {0, opcode, opcode});
}

constexpr auto kWaveIntrinsics = std::to_array<Intrinsic>({
    wave("WaveIsFirstLane", 0, noArgumentsGiving<Scalar::Bool>, isFirstLane),
    laneQuery("WaveGetLaneIndex", HiddenArgument::LaneIndex),
    laneQuery("WaveGetLaneCount", HiddenArgument::LaneCount),
    wave("WaveActiveAnyTrue", 1, matchFlag<Scalar::Bool>, vote<spv::OpGroupNonUniformAny>),
    wave("WaveActiveAllTrue", 1, matchFlag<Scalar::Bool>, vote<spv::OpGroupNonUniformAll>),
    wave("WaveActiveBallot", 1, matchFlag<Scalar::UInt, 4>, vote<spv::OpGroupNonUniformBallot>),
    wave("WaveActiveAllEqual", 1, unifiedGiving<Scalar::Bool>, allEqual),
    wave("WaveActiveCountBits", 1, matchFlag<Scalar::UInt>, countVotes<kReduce>),
    wave("WavePrefixCountBits", 1, matchFlag<Scalar::UInt>, countVotes<kPrefix>),
    wave("WaveActiveSum", 1, unified, arithmetic<kReduce>, Number, kSum),
    wave("WaveActiveProduct", 1, unified, arithmetic<kReduce>, Number, kProduct),
    wave("WaveActiveMin", 1, unified, arithmetic<kReduce>, Number, kMin),
    wave("WaveActiveMax", 1, unified, arithmetic<kReduce>, Number, kMax),
    wave("WavePrefixSum", 1, unified, arithmetic<kPrefix>, Number, kSum),
    wave("WavePrefixProduct", 1, unified, arithmetic<kPrefix>, Number, kProduct),
    bitwise("WaveActiveBitAnd", spv::OpGroupNonUniformBitwiseAnd),
    bitwise("WaveActiveBitOr", spv::OpGroupNonUniformBitwiseOr),
    bitwise("WaveActiveBitXor", spv::OpGroupNonUniformBitwiseXor),
    wave("WaveReadLaneFirst", 1, matchMoved, readFirst),
    wave("WaveReadLaneAt", 2, matchLane, readLane),
    wave("QuadReadAcrossX", 1, matchMoved, readAcross<0>),
    wave("QuadReadAcrossY", 1, matchMoved, readAcross<1>),
    wave("QuadReadAcrossDiagonal", 1, matchMoved, readAcross<2>),
    wave("QuadReadLaneAt", 2, matchLane, readQuadLane),
    wave("QuadAny", 1, matchFlag<Scalar::Bool>, quadVote<ast::Op::LogicalOr>),
    wave("QuadAll", 1, matchFlag<Scalar::Bool>, quadVote<ast::Op::LogicalAnd>),
    wave("IsHelperLane", 0, noArgumentsGiving<Scalar::Bool>, isHelperLane),
});

}  // namespace

Family waveIntrinsics() {
    return kWaveIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
