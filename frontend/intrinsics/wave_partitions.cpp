// `WaveMatch` and `WaveMultiPrefix*`, which work on groups of a wave's lanes. SPIR-V has them only as an extension of
// NVIDIA's, so each is a loop over the groups. All lanes stay in it to the end, as lanes that part need not meet again.
#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

using ir::tac::Op;

RValue ballotOf(Emitter& code, const RValue& flag) {
    return code.op(spv::OpGroupNonUniformBallot, uintType(4), {code.word(spv::ScopeSubgroup), flag.id});
}

RValue activeLanes(Emitter& code) {
    return ballotOf(code, code.number(boolType(), 1));
}

/// Groups the lanes whose `keys` are equal. `resultOf(isMember, members)` gives what the lanes of one group get.
template <class ResultOf>
RValue forEachGroup(emit::PlaceEmitter& code, const Type& type, std::span<const RValue> keys,
                    const ResultOf& resultOf) {
    const Operand scope = code.word(spv::ScopeSubgroup);
    const Value result = code.newLocal(type);
    const Value pending = code.newLocal(uintType(4));
    code.store(pending, activeLanes(code));

    code.mark(Op::Loop);
    const RValue lanes = code.load(pending);
    const RValue leader = code.op(spv::OpGroupNonUniformBallotFindLSB, uintType(), {scope, lanes.id});
    RValue isMember = code.number(boolType(), 1);
    for (const RValue& key : keys) {
        const RValue other = code.op(spv::OpGroupNonUniformShuffle, key.type, {scope, key.id, leader.id});
        isMember = code.binary(ast::Op::LogicalAnd, isMember, code.all(code.binary(ast::Op::Equal, key, other)));
    }
    const RValue members = ballotOf(code, isMember);
    const RValue ofGroup = resultOf(isMember, members);
    code.store(result, code.select(isMember, ofGroup, code.load(result)));
    const RValue others = code.op(spv::OpNot, uintType(4), {members.id});
    code.store(pending, code.op(spv::OpBitwiseAnd, uintType(4), {lanes.id, others.id}));
    code.mark(Op::Continuing);
    code.mark(Op::EndLoop, {code.any(code.binary(ast::Op::NotEqual, code.load(pending), code.zero(uintType(4)))).id});
    return code.load(result);
}

/// A scalar in a form that is equal only if all of its bits are. A NaN would not even equal itself.
RValue comparableBits(Emitter& code, const RValue& scalar) {
    if (!isFloating(scalar.type.scalarKind())) return scalar;
    if (scalar.type.scalarKind() == Scalar::Double) return code.op(spv::OpBitcast, uintType(2), {scalar.id});
    return code.op(spv::OpBitcast, uintType(), {code.withScalar(scalar, Scalar::Float).id});
}

Type matchEqualLanes(Match& match) {
    match.takeNumeric();
    return uintType(4);
}

RValue equalLanes(Invocation& call) {
    std::vector<RValue> keys;
    keys.reserve(call[0].type.scalarCount());
    for (uint32_t i = 0; i < call[0].type.scalarCount(); ++i)
        keys.push_back(comparableBits(call.code, call.code.scalarAt(call[0], i)));
    return forEachGroup(call.code, uintType(4), keys, [](const RValue&, const RValue& members) { return members; });
}

Type matchGroupPrefix(Match& match) {
    Type type = match.takeNumeric();
    match.take(uintType(4));
    return type;
}

Type matchGroupCount(Match& match) {
    match.take(boolType());
    match.take(uintType(4));
    return uintType();
}

/// The lanes outside a group add `identity`, which changes nothing.
template <int identity>
RValue groupPrefix(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const RValue given = code.convert(call[0], call.result);
    // The bits of inactive lanes do not count.
    const RValue mask = code.op(spv::OpBitwiseAnd, uintType(4), {call[1].id, activeLanes(code).id});
    return code.byRows({&given, 1}, [&](Rows row) {
        const Type& type = row[0].type;
        const RValue neutral =
            identity < 0 ? code.op(spv::OpNot, type, {code.zero(type).id}) : code.number(type, identity);
        return forEachGroup(code, type, {&mask, 1}, [&](const RValue& isMember, const RValue&) {
            return code.op(call.intrinsic.codes.of(type.scalarKind()), type,
                           {code.word(spv::ScopeSubgroup), Operand::literal(spv::GroupOperationExclusiveScan),
                            code.select(isMember, row[0], neutral).id});
        });
    });
}

template <int identity>
constexpr Intrinsic ofGroups(std::string_view name, spv::Op onIntegers, spv::Op onFloats = spv::OpNop) {
    return {name,
            2,
            2,
            matchGroupPrefix,
            groupPrefix<identity>,
            onFloats == spv::OpNop ? Domain::Integer : Domain::Number,
            {onFloats, onIntegers, onIntegers},
            Effect::Some};
}

constexpr auto kPartitionIntrinsics = std::to_array<Intrinsic>({
    {"WaveMatch", 1, 1, matchEqualLanes, equalLanes, Domain::Any, {}, Effect::Some},
    {"WaveMultiPrefixCountBits",
     2,
     2,
     matchGroupCount,
     groupPrefix<0>,
     Domain::Any,
     {0, 0, spv::OpGroupNonUniformIAdd},
     Effect::Some},
    ofGroups<0>("WaveMultiPrefixSum", spv::OpGroupNonUniformIAdd, spv::OpGroupNonUniformFAdd),
    ofGroups<1>("WaveMultiPrefixProduct", spv::OpGroupNonUniformIMul, spv::OpGroupNonUniformFMul),
    ofGroups<-1>("WaveMultiPrefixBitAnd", spv::OpGroupNonUniformBitwiseAnd),
    ofGroups<0>("WaveMultiPrefixBitOr", spv::OpGroupNonUniformBitwiseOr),
    ofGroups<0>("WaveMultiPrefixBitXor", spv::OpGroupNonUniformBitwiseXor),
});

}  // namespace

Family partitionIntrinsics() {
    return kPartitionIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
