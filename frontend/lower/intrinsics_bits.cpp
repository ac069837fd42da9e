// Intrinsics on the bits of a value.
#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

using Rows = std::span<const RValue>;
using enum Domain;

/// Calls `apply` with the number of each scalar of a value of that shape, and joins the results.
template <class Apply>
RValue eachScalar(Emitter& code, const Type& result, const Apply& apply) {
    std::vector<RValue> scalars;
    for (uint32_t i = 0; i < result.scalarCount(); ++i) scalars.push_back(apply(i));
    return code.assemble(result, scalars);
}

RValue splitDouble(Invocation& call) {
    Emitter& code = call.code;
    const RValue number = call.numeric(0);
    if (!number) return {};
    const RValue value = call.argument(0, number.type.withScalar(Scalar::Double));
    bool succeeded = true;
    for (const uint32_t half : {0U, 1U}) {
        const RValue words = eachScalar(code, value.type.withScalar(Scalar::UInt), [&](uint32_t i) {
            return code.part(code.extended(GLSLstd450UnpackDouble2x32, uintType(2), {code.scalarAt(value, i).id}),
                             half);
        });
        succeeded = call.output(1 + half, words) && succeeded;
    }
    return Invocation::nothing(succeeded);
}

template <Scalar scalar>
RValue reinterpret(Invocation& call) {
    if (call.arguments.size() == 3) return splitDouble(call);
    if (call.arguments.size() == 2) return call.reject("takes 1 or 3 arguments, not 2");
    RValue value = call.numeric(0);
    if (!value || value.type.scalarKind() == scalar) return value;
    if (value.type.scalarKind() == Scalar::Double) return call.reject("cannot fit a 'double' into 32 bits");
    return call.code.byRows({&value, 1}, [&](Rows row) {
        return call.code.op(spv::OpBitcast, row[0].type.withScalar(scalar), {row[0].id});
    });
}

RValue joinDouble(Invocation& call) {
    Emitter& code = call.code;
    const std::vector<RValue> words = call.unified(2);
    if (words.empty()) return {};
    return eachScalar(code, words[0].type.withScalar(Scalar::Double), [&](uint32_t i) {
        const RValue pair =
            code.assemble(uintType(2), std::array{code.scalarAt(words[0], i), code.scalarAt(words[1], i)});
        return code.extended(GLSLstd450PackDouble2x32, Type::scalar(Scalar::Double), {pair.id});
    });
}

RValue toHalf(Invocation& call) {
    Emitter& code = call.code;
    const RValue value = call.numeric(0);
    if (!value) return {};
    return eachScalar(code, value.type.withScalar(Scalar::UInt), [&](uint32_t i) {
        const RValue pair = code.construct(floatType(2), {code.scalarAt(value, i), code.zero(floatType())});
        return code.extended(GLSLstd450PackHalf2x16, uintType(), {pair.id});
    });
}

RValue fromHalf(Invocation& call) {
    Emitter& code = call.code;
    const RValue value = call.numeric(0);
    if (!value) return {};
    const RValue bits = code.withScalar(value, Scalar::UInt);
    return eachScalar(code, value.type.withScalar(Scalar::Float), [&](uint32_t i) {
        return code.part(code.extended(GLSLstd450UnpackHalf2x16, floatType(2), {code.scalarAt(bits, i).id}), 0);
    });
}

RValue countBits(Invocation& call) {
    const RValue count = coreOperation(call);
    return count ? call.code.withScalar(count, Scalar::UInt) : count;
}

RValue colourToBytes(Invocation& call) {
    Emitter& code = call.code;
    const RValue colour = call.argument(0, floatType(4));
    if (!colour) return {};
    // Direct3D's factor, which keeps n / 255 from falling just below n.
    const RValue factor = code.number(floatType(), 255.001953);
    return code.withScalar(code.scale(code.pick(colour, std::array<uint8_t, 4>{2, 1, 0, 3}), factor), Scalar::Int);
}

/// Adds to each accumulator the absolute differences between the reference's bytes that are not zero and four bytes of
/// the source, starting one further each time.
RValue maskedSumOfDifferences(Invocation& call) {
    Emitter& code = call.code;
    const RValue reference = call.argument(0, uintType());
    const RValue source = call.argument(1, uintType(2));
    RValue sum = call.argument(2, uintType(4));
    if (!reference || !source || !sum) return {};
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
    const RValue index = call.numeric(0);
    if (!index) return {};
    RValue copy = call.code.op(spv::OpCopyObject, index.type, {index.id});
    call.code.hint(copy.id, ir::tac::kNonUniform);
    return copy;
}

constexpr auto kBitIntrinsics = std::to_array<Intrinsic>({
    {"asfloat", 1, 1, reinterpret<Scalar::Float>, Number},
    {"asint", 1, 1, reinterpret<Scalar::Int>, Number},
    {"asuint", 1, 3, reinterpret<Scalar::UInt>, Number, {}, 0b110},
    {"asdouble", 2, 2, joinDouble, Integer},
    {"f32tof16", 1, 1, toHalf, Float},
    {"f16tof32", 1, 1, fromHalf, Integer},
    {"countbits", 1, 1, countBits, Integer, {0, spv::OpBitCount, spv::OpBitCount}},
    {"reversebits", 1, 1, coreOperation, Integer, {0, spv::OpBitReverse, spv::OpBitReverse}},
    {"firstbithigh", 1, 1, extendedOperation, Integer, {0, GLSLstd450FindSMsb, GLSLstd450FindUMsb}},
    {"firstbitlow", 1, 1, extendedOperation, Integer, {0, GLSLstd450FindILsb, GLSLstd450FindILsb}},
    {"D3DCOLORtoUBYTE4", 1, 1, colourToBytes},
    {"msad4", 3, 3, maskedSumOfDifferences},
    {"NonUniformResourceIndex", 1, 1, nonUniformIndex},
});

}  // namespace

Intrinsics bitIntrinsics() {
    return kBitIntrinsics;
}

}  // namespace spvmix::frontend::sema
