// Intrinsics on four bytes that share a word.
#include <array>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

RValue shiftsOfBytes(Emitter& code, Scalar scalar, std::vector<uint64_t> counts) {
    return code.term(ir::Constant::fromLanes(Type::vector(scalar, 4), std::move(counts)));
}

/// The lowest byte comes first. With `Int`, each keeps its sign.
RValue bytesOf(Emitter& code, const RValue& word, Scalar scalar) {
    const Type type = Type::vector(scalar, 4);
    const RValue onTop =
        code.binary(ast::Op::ShiftLeft, code.convert(word, type), shiftsOfBytes(code, scalar, {24, 16, 8, 0}));
    return code.binary(ast::Op::ShiftRight, onTop, code.number(type, 24));
}

template <Scalar result>
Type matchUnpack(Match& match) {
    match.take(uintType());
    return Type::vector(result, 4);
}

RValue unpackBytes(Invocation& call) {
    const bool isSigned = ir::traitsOf(call.result.scalarKind()).isSigned;
    return call.code.convert(bytesOf(call.code, call[0], isSigned ? Scalar::Int : Scalar::UInt), call.result);
}

Type matchPack(Match& match) {
    match.take(intType(4));
    return uintType();
}

RValue joinBytes(Emitter& code, const RValue& values) {
    const RValue bytes =
        code.binary(ast::Op::BitAnd, code.withScalar(values, Scalar::UInt), code.number(uintType(4), 255));
    const RValue placed = code.binary(ast::Op::ShiftLeft, bytes, shiftsOfBytes(code, Scalar::UInt, {0, 8, 16, 24}));
    RValue word = code.part(placed, 0);
    for (uint32_t i = 1; i < 4; ++i) word = code.binary(ast::Op::BitOr, word, code.part(placed, i));
    return word;
}

RValue packBytes(Invocation& call) {
    return joinBytes(call.code, call[0]);
}

template <int lowest>
RValue packClamped(Invocation& call) {
    Emitter& code = call.code;
    const Type type = intType(4);
    return joinBytes(code,
                     code.extended(GLSLstd450SClamp, type,
                                   {call[0].id, code.number(type, lowest).id, code.number(type, lowest + 255).id}));
}

template <Scalar scalar>
Type matchDotOfBytes(Match& match) {
    match.takeEach(2, uintType());
    return match.take(Type::scalar(scalar));
}

RValue dotOfBytes(Invocation& call) {
    Emitter& code = call.code;
    const Scalar scalar = call.result.scalarKind();
    const RValue left = bytesOf(code, call[0], scalar);
    const RValue right = bytesOf(code, call[1], scalar);
    return code.add(code.dot(left, right), call[2]);
}

constexpr auto kPackingIntrinsics = std::to_array<Intrinsic>({
    {"unpack_u8u32", 1, 1, matchUnpack<Scalar::UInt>, unpackBytes},
    {"unpack_s8s32", 1, 1, matchUnpack<Scalar::Int>, unpackBytes},
    {"unpack_u8u16", 1, 1, matchUnpack<Scalar::UInt16>, unpackBytes},
    {"unpack_s8s16", 1, 1, matchUnpack<Scalar::Int16>, unpackBytes},
    {"pack_u8", 1, 1, matchPack, packBytes},
    {"pack_s8", 1, 1, matchPack, packBytes},
    {"pack_clamp_u8", 1, 1, matchPack, packClamped<0>},
    {"pack_clamp_s8", 1, 1, matchPack, packClamped<-128>},
    {"dot4add_u8packed", 3, 3, matchDotOfBytes<Scalar::UInt>, dotOfBytes},
    {"dot4add_i8packed", 3, 3, matchDotOfBytes<Scalar::Int>, dotOfBytes},
});

}  // namespace

Family packingIntrinsics() {
    return kPackingIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
