// Intrinsics that work on each component of a scalar, vector or matrix.
#include <numbers>

#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

using Rows = std::span<const RValue>;
using enum Domain;

/// Makes an intrinsic of a function on scalars or vectors of one type.
template <RValue (*apply)(Emitter&, Rows)>
RValue componentwise(Invocation& call) {
    const std::vector<RValue> operands = call.unified(call.arguments.size());
    if (operands.empty()) return {};
    return call.code.byRows(operands, [&](Rows rows) { return apply(call.code, rows); });
}

RValue ofOne(Emitter& code, GLSLstd450 operation, const RValue& value) {
    return code.byRows({&value, 1}, [&](Rows row) { return code.extended(operation, row[0].type, {row[0].id}); });
}

RValue saturate(Emitter& code, Rows x) {
    const Type& type = x[0].type;
    return code.extended(GLSLstd450FClamp, type, {x[0].id, code.zero(type).id, code.number(type, 1).id});
}

RValue reciprocal(Emitter& code, Rows x) {
    return code.binary(ast::Op::Divide, code.number(x[0].type, 1), x[0]);
}

RValue log10(Emitter& code, Rows x) {
    return code.scale(ofOne(code, GLSLstd450Log2, x[0]),
                      code.number(floatType(), std::numbers::ln2 / std::numbers::ln10));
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
    if (scalar == Scalar::UInt) return code.withScalar(code.withScalar(x[0], Scalar::Bool), Scalar::Int);
    return code.withScalar(ofOne(code, scalar == Scalar::Int ? GLSLstd450SSign : GLSLstd450FSign, x[0]), Scalar::Int);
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

RValue sinCos(Invocation& call) {
    const RValue angle = call.numeric(0);
    if (!angle) return {};
    const bool wroteSine = call.output(1, ofOne(call.code, GLSLstd450Sin, angle));
    return Invocation::nothing(call.output(2, ofOne(call.code, GLSLstd450Cos, angle)) && wroteSine);
}

RValue modf(Invocation& call) {
    const RValue value = call.numeric(0);
    if (!value) return {};
    const RValue whole = ofOne(call.code, GLSLstd450Trunc, value);
    return call.output(1, whole) ? call.code.subtract(value, whole) : RValue();
}

RValue frexp(Invocation& call) {
    const RValue value = call.numeric(0);
    if (!value) return {};
    const auto half = [&](uint32_t which) {
        return call.code.byRows({&value, 1}, [&](Rows row) {
            const Type& type = row[0].type;
            const Type pair =
                Type::structure("frexp", {{"mantissa", type}, {"exponent", type.withScalar(Scalar::Int)}});
            return call.code.part(call.code.extended(GLSLstd450FrexpStruct, pair, {row[0].id}), which);
        });
    };
    return call.output(1, half(1)) ? half(0) : RValue();
}

RValue any(Invocation& call) {
    const RValue value = call.numeric(0);
    return value ? call.code.any(value) : value;
}

RValue all(Invocation& call) {
    const RValue value = call.numeric(0);
    return value ? call.code.all(value) : value;
}

RValue clip(Invocation& call) {
    const RValue value = call.numeric(0);
    if (!value) return {};
    call.lowerer.discardIf(call.code.any(call.code.binary(ast::Op::Less, value, call.code.zero(value.type))),
                           call.location);
    return Invocation::nothing();
}

RValue abort(Invocation& call) {
    call.lowerer.discardIf(call.code.number(boolType(), 1), call.location);
    return Invocation::nothing();
}

constexpr Intrinsic extended(std::string_view name, uint8_t count, Domain domain, Opcodes codes) {
    return {name, count, count, extendedOperation, domain, codes};
}

constexpr Intrinsic derivative(std::string_view name, spv::Op opcode) {
    return {name, 1, 1, coreOperation, Float, {opcode}};
}

constexpr auto kMathIntrinsics = std::to_array<Intrinsic>({
    extended("abs", 1, Number, {GLSLstd450FAbs, GLSLstd450SAbs}),
    extended("acos", 1, Float, {GLSLstd450Acos}),
    extended("asin", 1, Float, {GLSLstd450Asin}),
    extended("atan", 1, Float, {GLSLstd450Atan}),
    extended("atan2", 2, Float, {GLSLstd450Atan2}),
    extended("ceil", 1, Floating, {GLSLstd450Ceil}),
    extended("clamp", 3, Number, {GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp}),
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
    extended("max", 2, Number, {GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax}),
    extended("min", 2, Number, {GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin}),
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
    {"fmod", 2, 2, coreOperation, Floating, {spv::OpFRem}},
    {"saturate", 1, 1, componentwise<saturate>, Floating},
    {"rcp", 1, 1, componentwise<reciprocal>, Floating},
    {"log10", 1, 1, componentwise<log10>, Float},
    {"ldexp", 2, 2, componentwise<ldexp>, Float},
    {"mad", 3, 3, componentwise<multiplyAdd>, Number},
    {"sign", 1, 1, componentwise<sign>, Number},
    {"isnan", 1, 1, componentwise<test<spv::OpIsNan>>, Floating},
    {"isinf", 1, 1, componentwise<test<spv::OpIsInf>>, Floating},
    {"isfinite", 1, 1, componentwise<isFinite>, Floating},
    {"sincos", 3, 3, sinCos, Float, {}, 0b110},
    {"modf", 2, 2, modf, Floating, {}, 0b10},
    {"frexp", 2, 2, frexp, Float, {}, 0b10},
    {"any", 1, 1, any},
    {"all", 1, 1, all},
    {"clip", 1, 1, clip, Floating, {}, 0, true},
    {"abort", 0, 0, abort, Any, {}, 0, true},
});

}  // namespace

Intrinsics mathIntrinsics() {
    return kMathIntrinsics;
}

}  // namespace spvmix::frontend::sema
