// Intrinsics that work on each component of a scalar, vector or matrix.
#include <numbers>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

using enum Domain;

/// Makes an intrinsic of a function on scalars or vectors of one type.
template <RValue (*apply)(Emitter&, Rows)>
RValue componentwise(Invocation& call) {
    return call.code.byRows(call.operands(), [&](Rows rows) { return apply(call.code, rows); });
}

RValue ofOne(Emitter& code, GLSLstd450 operation, const RValue& value) {
    return code.byRows({&value, 1}, [&](Rows row) { return code.extended(operation, row[0].type, {row[0].id}); });
}

RValue saturate(Emitter& code, Rows x) {
    const Type& type = x[0].type;
    return code.extended(GLSLstd450NClamp, type, {x[0].id, code.zero(type).id, code.number(type, 1).id});
}

RValue reciprocal(Emitter& code, Rows x) {
    return code.binary(ast::Op::Divide, code.number(x[0].type, 1), x[0]);
}

RValue log10(Emitter& code, Rows x) {
    return code.scale(ofOne(code, GLSLstd450Log2, x[0]),
                      code.number(x[0].type.element(), std::numbers::ln2 / std::numbers::ln10));
}

RValue ldexp(Emitter& code, Rows x) {
    return code.multiply(x[0], ofOne(code, GLSLstd450Exp2, x[1]));
}

RValue multiplyAdd(Emitter& code, Rows x) {
    if (!isFloating(x[0].type.scalarKind())) return code.add(code.multiply(x[0], x[1]), x[2]);
    return code.extended(GLSLstd450Fma, x[0].type, {x[0].id, x[1].id, x[2].id});
}

RValue sign(Emitter& code, Rows x) {
    const Scalar scalar = x[0].type.scalarKind();
    if (!ir::traitsOf(scalar).isSigned) return code.withScalar(code.withScalar(x[0], Scalar::Bool), Scalar::Int);
    return code.withScalar(ofOne(code, isInteger(scalar) ? GLSLstd450SSign : GLSLstd450FSign, x[0]), Scalar::Int);
}

template <spv::Op opcode>
RValue test(Emitter& code, Rows x) {
    return code.op(opcode, x[0].type.withScalar(Scalar::Bool), {x[0].id});
}

RValue isFinite(Emitter& code, Rows x) {
    const RValue isNan = test<spv::OpIsNan>(code, x);
    const RValue either = code.binary(ast::Op::LogicalOr, isNan, test<spv::OpIsInf>(code, x));
    return code.op(spv::OpLogicalNot, either.type, {either.id});
}

Type matchSinCos(Match& match) {
    match.takeOutput(match.takeOutput(match.takeNumeric()));
    return {};
}

RValue sinCos(Invocation& call) {
    call.output(1, ofOne(call.code, GLSLstd450Sin, call[0]));
    call.output(2, ofOne(call.code, GLSLstd450Cos, call[0]));
    return {};
}

/// The value comes apart into the result and an output.
Type matchSplit(Match& match) {
    return match.takeOutput(match.takeNumeric());
}

RValue modf(Invocation& call) {
    const RValue whole = ofOne(call.code, GLSLstd450Trunc, call[0]);
    call.output(1, whole);
    return call.code.subtract(call[0], whole);
}

RValue frexp(Invocation& call) {
    const auto half = [&](uint32_t which) {
        return call.code.byRows({&call[0], 1}, [&](Rows row) {
            const Type& type = row[0].type;
            const Type pair =
                Type::structure("frexp", {{"mantissa", type}, {"exponent", type.withScalar(Scalar::Int)}});
            return call.code.part(call.code.extended(GLSLstd450FrexpStruct, pair, {row[0].id}), which);
        });
    };
    call.output(1, half(1));
    return half(0);
}

Type matchAnyOrAll(Match& match) {
    match.takeNumeric();
    return boolType();
}

RValue any(Invocation& call) {
    return call.code.any(call[0]);
}

RValue all(Invocation& call) {
    return call.code.all(call[0]);
}

Type matchSelect(Match& match) {
    const Type& condition = match.arguments[0].type;
    const Type& chosen = match.arguments[1].type;
    if (isData(chosen) && !chosen.isNumeric()) {
        match.take(boolType());
        return match.takeEach(2, chosen);
    }
    const Type shape = match.numericType(3);
    match.take(condition.is(TypeKind::Scalar) ? boolType() : shape.withScalar(Scalar::Bool));
    return match.takeEach(2, shape.withScalar(match.numericType(2).scalarKind()));
}

RValue select(Invocation& call) {
    return call.code.select(call[0], call[1], call[2]);
}

Type matchLogical(Match& match) {
    return match.takeEach(2, match.numericType(2).withScalar(Scalar::Bool));
}

Type matchClip(Match& match) {
    match.takeNumeric();
    return {};
}

RValue clip(Invocation& call) {
    call.code.discardIf(call.code.any(call.code.binary(ast::Op::Less, call[0], call.code.zero(call[0].type))));
    return {};
}

RValue abort(Invocation& call) {
    call.code.discardIf(call.code.number(boolType(), 1));
    return {};
}

constexpr Intrinsic extended(std::string_view name, uint8_t count, Domain domain, Opcodes codes) {
    return {name, count, count, unified, extendedOperation, domain, codes};
}

constexpr Intrinsic derivative(std::string_view name, spv::Op opcode) {
    return {name, 1, 1, unified, coreOperation, Float32, {opcode}};
}

constexpr auto kMathIntrinsics = std::to_array<Intrinsic>({
    extended("abs", 1, Number, {GLSLstd450FAbs, GLSLstd450SAbs}),
    extended("acos", 1, Float, {GLSLstd450Acos}),
    extended("asin", 1, Float, {GLSLstd450Asin}),
    extended("atan", 1, Float, {GLSLstd450Atan}),
    extended("atan2", 2, Float, {GLSLstd450Atan2}),
    extended("ceil", 1, Floating, {GLSLstd450Ceil}),
    extended("clamp", 3, Number, {GLSLstd450NClamp, GLSLstd450SClamp, GLSLstd450UClamp}),
    extended("cos", 1, Float, {GLSLstd450Cos}),
    extended("cosh", 1, Float, {GLSLstd450Cosh}),
    extended("degrees", 1, Float, {GLSLstd450Degrees}),
    extended("exp", 1, Float, {GLSLstd450Exp}),
    extended("exp2", 1, Float, {GLSLstd450Exp2}),
    extended("floor", 1, Floating, {GLSLstd450Floor}),
    extended("fma", 3, Floating, {GLSLstd450Fma}),
    extended("frac", 1, Floating, {GLSLstd450Fract}),
    extended("lerp", 3, Floating, {GLSLstd450FMix}),
    extended("log", 1, Float, {GLSLstd450Log}),
    extended("log2", 1, Float, {GLSLstd450Log2}),
    extended("max", 2, Number, {GLSLstd450NMax, GLSLstd450SMax, GLSLstd450UMax}),
    extended("min", 2, Number, {GLSLstd450NMin, GLSLstd450SMin, GLSLstd450UMin}),
    extended("pow", 2, Float, {GLSLstd450Pow}),
    extended("radians", 1, Float, {GLSLstd450Radians}),
    extended("round", 1, Floating, {GLSLstd450RoundEven}),
    extended("rsqrt", 1, Floating, {GLSLstd450InverseSqrt}),
    extended("sin", 1, Float, {GLSLstd450Sin}),
    extended("sinh", 1, Float, {GLSLstd450Sinh}),
    extended("smoothstep", 3, Floating, {GLSLstd450SmoothStep}),
    extended("sqrt", 1, Floating, {GLSLstd450Sqrt}),
    extended("step", 2, Floating, {GLSLstd450Step}),
    extended("tan", 1, Float, {GLSLstd450Tan}),
    extended("tanh", 1, Float, {GLSLstd450Tanh}),
    extended("trunc", 1, Floating, {GLSLstd450Trunc}),
    derivative("ddx", spv::OpDPdx),
    derivative("ddx_coarse", spv::OpDPdxCoarse),
    derivative("ddx_fine", spv::OpDPdxFine),
    derivative("ddy", spv::OpDPdy),
    derivative("ddy_coarse", spv::OpDPdyCoarse),
    derivative("ddy_fine", spv::OpDPdyFine),
    derivative("fwidth", spv::OpFwidth),
    {"fmod", 2, 2, unified, coreOperation, Floating, {spv::OpFRem}},
    {"saturate", 1, 1, unified, componentwise<saturate>, Floating},
    {"rcp", 1, 1, unified, componentwise<reciprocal>, Floating},
    {"log10", 1, 1, unified, componentwise<log10>, Float},
    {"ldexp", 2, 2, unified, componentwise<ldexp>, Float},
    {"mad", 3, 3, unified, componentwise<multiplyAdd>, Number},
    {"sign", 1, 1, unifiedGiving<Scalar::Int>, componentwise<sign>, Number},
    {"isnan", 1, 1, unifiedGiving<Scalar::Bool>, componentwise<test<spv::OpIsNan>>, Floating},
    {"isinf", 1, 1, unifiedGiving<Scalar::Bool>, componentwise<test<spv::OpIsInf>>, Floating},
    {"isfinite", 1, 1, unifiedGiving<Scalar::Bool>, componentwise<isFinite>, Floating},
    {"sincos", 3, 3, matchSinCos, sinCos, Float},
    {"modf", 2, 2, matchSplit, modf, Floating},
    {"frexp", 2, 2, matchSplit, frexp, Float32},
    {"any", 1, 1, matchAnyOrAll, any},
    {"all", 1, 1, matchAnyOrAll, all},
    {"select", 3, 3, matchSelect, select},
    {"and", 2, 2, matchLogical, coreOperation, Any, {.boolean = spv::OpLogicalAnd}},
    {"or", 2, 2, matchLogical, coreOperation, Any, {.boolean = spv::OpLogicalOr}},
    {"clip", 1, 1, matchClip, clip, Floating, {}, Effect::Discards},
    {"abort", 0, 0, noArguments, abort, Any, {}, Effect::Discards},
});

}  // namespace

Family mathIntrinsics() {
    return kMathIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
