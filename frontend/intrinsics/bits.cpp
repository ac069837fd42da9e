// Intrinsics on the bits of a value.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

using enum Domain;

/// Calls `apply` with the number of each scalar of a value of that shape, and joins the results.
template <class Apply>
RValue eachScalar(Emitter& code, const Type& result, const Apply& apply) {
    std::vector<RValue> scalars;
    scalars.reserve(result.scalarCount());
    for (uint32_t i = 0; i < result.scalarCount(); ++i) scalars.push_back(apply(i));
    return code.assemble(result, scalars);
}

template <Scalar scalar>
Type matchReinterpret(Match& match) {
    constexpr uint32_t kBytes = ir::traitsOf(scalar).bytes;
    const Type given = match.numericType(1);
    if (ir::traitsOf(given.scalarKind()).bytes > kBytes && !match.next().isUntyped) {
        match.reject(fmt::format("cannot fit a '{}' into {} bits", ir::traitsOf(given.scalarKind()).name, 8 * kBytes));
    }
    const Type type = match.take(given.withScalar(ir::resized(given.scalarKind(), kBytes)));
    return type.withScalar(scalar).withPrecision(ir::Precision::Full);
}

RValue reinterpret(Invocation& call) {
    if (call[0].type == call.result) return call[0];
    return call.code.byRows({&call[0], 1}, [&](Rows row) {
        return call.code.op(spv::OpBitcast, row[0].type.withScalar(call.result.scalarKind()), {row[0].id});
    });
}

/// With three arguments, `asuint` splits a `double` into two words.
Type matchAsUint(Match& match) {
    if (match.remaining() == 2) match.reject("takes 1 or 3 arguments, not 2");
    if (match.remaining() != 3) return matchReinterpret<Scalar::UInt>(match);
    const Type type = match.take(match.numericType(1).withScalar(Scalar::Double));
    match.takeOutput(match.takeOutput(type.withScalar(Scalar::UInt)));
    return {};
}

RValue asUint(Invocation& call) {
    if (call.arguments.size() == 1) return reinterpret(call);
    Emitter& code = call.code;
    for (const uint32_t half : {0U, 1U}) {
        const RValue words = eachScalar(code, call[0].type.withScalar(Scalar::UInt), [&](uint32_t i) {
            const RValue number = code.scalarAt(call[0], i);
            return code.part(code.extended(GLSLstd450UnpackDouble2x32, uintType(2), {number.id}), half);
        });
        call.output(1 + half, words);
    }
    return {};
}

RValue joinDouble(Invocation& call) {
    Emitter& code = call.code;
    return eachScalar(code, call.result, [&](uint32_t i) {
        const RValue pair =
            code.assemble(uintType(2), std::array{code.scalarAt(call[0], i), code.scalarAt(call[1], i)});
        return code.extended(GLSLstd450PackDouble2x32, Type::scalar(Scalar::Double), {pair.id});
    });
}

RValue toHalf(Invocation& call) {
    Emitter& code = call.code;
    return eachScalar(code, call.result, [&](uint32_t i) {
        const RValue pair = code.construct(floatType(2), {code.scalarAt(call[0], i), code.zero(floatType())});
        return code.extended(GLSLstd450PackHalf2x16, uintType(), {pair.id});
    });
}

RValue fromHalf(Invocation& call) {
    Emitter& code = call.code;
    const RValue bits = code.withScalar(call[0], Scalar::UInt);
    return eachScalar(code, call.result, [&](uint32_t i) {
        return code.part(code.extended(GLSLstd450UnpackHalf2x16, floatType(2), {code.scalarAt(bits, i).id}), 0);
    });
}

/// Vulkan counts, finds and reverses bits in 32-bit words alone. Other sizes go through their words, the low one first.
std::vector<RValue> wordsOf(Emitter& code, const RValue& value) {
    const uint32_t bytes = ir::traitsOf(value.type.scalarKind()).bytes;
    const RValue bits = code.withScalar(value, ir::resized(Scalar::UInt, bytes));
    std::vector words{code.withScalar(bits, Scalar::UInt)};
    if (bytes == 8)
        words.push_back(
            code.withScalar(code.binary(ast::Op::ShiftRight, bits, code.number(bits.type, 32)), Scalar::UInt));
    return words;
}

bool isWord(const Type& type) {
    return ir::traitsOf(type.scalarKind()).bytes == 4;
}

RValue countBits(Invocation& call) {
    Emitter& code = call.code;
    if (isWord(call[0].type)) return code.withScalar(coreOperation(call), Scalar::UInt);
    return code.byRows({&call[0], 1}, [&](Rows row) {
        RValue sum = code.zero(row[0].type.withScalar(Scalar::UInt));
        for (const RValue& word : wordsOf(code, row[0]))
            sum = code.add(sum, code.op(spv::OpBitCount, word.type, {word.id}));
        return sum;
    });
}

RValue reverseBits(Invocation& call) {
    Emitter& code = call.code;
    if (isWord(call[0].type)) return coreOperation(call);
    return code.byRows({&call[0], 1}, [&](Rows row) {
        const Type& type = row[0].type;
        std::vector<RValue> words = wordsOf(code, row[0]);
        for (RValue& word : words) word = code.op(spv::OpBitReverse, word.type, {word.id});
        if (words.size() == 1)
            return code.convert(code.binary(ast::Op::ShiftRight, words[0], code.number(words[0].type, 16)), type);
        const RValue high = code.binary(ast::Op::ShiftLeft, code.convert(words[0], type), code.number(type, 32));
        return code.binary(ast::Op::BitOr, high, code.convert(words[1], type));
    });
}

Type matchFindBit(Match& match) {
    const Type type = unified(match);
    return isWord(type) ? type : type.withScalar(Scalar::UInt);
}

template <bool isHighest>
RValue findBit(Invocation& call) {
    Emitter& code = call.code;
    if (isWord(call[0].type)) return extendedOperation(call);
    return code.byRows({&call[0], 1}, [&](Rows row) {
        RValue value = row[0];
        const ir::ScalarTraits& traits = ir::traitsOf(value.type.scalarKind());
        if (isHighest && traits.isSigned) {
            // In a negative number, the highest bit that is clear is wanted.
            const RValue sign = code.binary(ast::Op::ShiftRight, value, code.number(value.type, 8 * traits.bytes - 1));
            value = code.binary(ast::Op::BitXor, value, sign);
        }
        const std::vector<RValue> words = wordsOf(code, value);
        const auto find = [&](const RValue& word) {
            return code.extended(isHighest ? GLSLstd450FindUMsb : GLSLstd450FindILsb, word.type, {word.id});
        };
        RValue low = find(words[0]);
        if (words.size() == 1) return low;
        // Not finding one gives all ones, which stay so.
        const RValue high = code.binary(ast::Op::BitOr, find(words[1]), code.number(low.type, 32));
        const RValue isInFirst = code.withScalar(words[isHighest ? 1 : 0], Scalar::Bool);
        return isHighest ? code.select(isInFirst, high, low) : code.select(isInFirst, low, high);
    });
}

Type matchColourToBytes(Match& match) {
    match.take(floatType(4));
    return intType(4);
}

RValue colourToBytes(Invocation& call) {
    Emitter& code = call.code;
    // Direct3D's factor, which keeps n / 255 from falling just below n.
    const RValue factor = code.number(floatType(), 255.001953);
    return code.withScalar(code.scale(code.pick(call[0], std::array<uint8_t, 4>{2, 1, 0, 3}), factor), Scalar::Int);
}

Type matchMaskedSum(Match& match) {
    match.take(uintType());
    match.take(uintType(2));
    return match.take(uintType(4));
}

/// Adds to each accumulator the absolute differences between the reference's bytes that are not zero and four bytes of
/// the source, starting one further each time.
RValue maskedSumOfDifferences(Invocation& call) {
    Emitter& code = call.code;
    const RValue& reference = call[0];
    const RValue& source = call[1];
    RValue sum = call[2];
    const auto byteOf = [&](const RValue& words, uint32_t index) {
        const RValue shifted =
            code.binary(ast::Op::ShiftRight, code.part(words, index / 4), code.number(uintType(), index % 4 * 8));
        return code.withScalar(code.binary(ast::Op::BitAnd, shifted, code.number(uintType(), 255)), Scalar::Int);
    };
    for (uint32_t i = 0; i < 4; ++i) {
        const RValue wanted = byteOf(reference, i);
        const RValue window = eachScalar(code, intType(4), [&](uint32_t start) { return byteOf(source, start + i); });
        const RValue difference =
            code.extended(GLSLstd450SAbs, intType(4), {code.subtract(window, code.convert(wanted, intType(4))).id});
        const RValue masked = code.select(code.withScalar(wanted, Scalar::Bool), difference, code.zero(intType(4)));
        sum = code.add(sum, code.withScalar(masked, Scalar::UInt));
    }
    return sum;
}

RValue nonUniformIndex(Invocation& call) {
    RValue copy = call.code.op(spv::OpCopyObject, call.result, {call[0].id});
    call.code.hint(copy.id, ir::tac::kNonUniform);
    return copy;
}

constexpr auto kBitIntrinsics = std::to_array<Intrinsic>({
    {"asfloat", 1, 1, matchReinterpret<Scalar::Float>, reinterpret, Number},
    {"asint", 1, 1, matchReinterpret<Scalar::Int>, reinterpret, Number},
    {"asuint", 1, 3, matchAsUint, asUint, Number},
    {"asfloat16", 1, 1, matchReinterpret<Scalar::Half>, reinterpret, Number},
    {"asint16", 1, 1, matchReinterpret<Scalar::Int16>, reinterpret, Number},
    {"asuint16", 1, 1, matchReinterpret<Scalar::UInt16>, reinterpret, Number},
    {"asdouble", 2, 2, unifiedGiving<Scalar::Double>, joinDouble, Integer},
    {"f32tof16", 1, 1, unifiedGiving<Scalar::UInt>, toHalf, Float32},
    {"f16tof32", 1, 1, unifiedGiving<Scalar::Float>, fromHalf, Integer},
    {"countbits", 1, 1, unifiedGiving<Scalar::UInt>, countBits, Integer, {0, spv::OpBitCount, spv::OpBitCount}},
    {"reversebits", 1, 1, unified, reverseBits, Integer, {0, spv::OpBitReverse, spv::OpBitReverse}},
    {"firstbithigh", 1, 1, matchFindBit, findBit<true>, Integer, {0, GLSLstd450FindSMsb, GLSLstd450FindUMsb}},
    {"firstbitlow", 1, 1, matchFindBit, findBit<false>, Integer, {0, GLSLstd450FindILsb, GLSLstd450FindILsb}},
    {"D3DCOLORtoUBYTE4", 1, 1, matchColourToBytes, colourToBytes},
    {"msad4", 3, 3, matchMaskedSum, maskedSumOfDifferences},
    {"NonUniformResourceIndex", 1, 1, unified, nonUniformIndex},
});

}  // namespace

Family bitIntrinsics() {
    return kBitIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
