#include "frontend/dialects/sksl/intrinsics.h"

#include <algorithm>

namespace spvmix::frontend::sksl {
namespace {

using emit::Emitter;
using emit::RValue;
struct Builtin;

struct Use {
    const IntrinsicHost& host;
    Emitter& code;
    const Builtin& builtin;
    std::span<const RValue> x;  // The arguments, converted.
};

enum class Shape : uint8_t { Any, Vector, One, Two, Three, Four, Matrix, Square };

/// One overload, for every type T of a shape that holds a scalar with an entry in `codes`.
struct Builtin {
    std::string_view name;
    /// A letter for each: `T`; `S`, T or its scalar, given as T; `s`, its scalar; `B`, bools of its shape; and `V`, a
    /// vector of any size.
    std::string_view parameters;
    RValue (*emit)(const Use&);
    emit::Opcodes codes{1};  // Whatever `emit` needs to know.
    Shape shape = Shape::Any;
    std::string_view method;  // Of the built-in base.

    uint32_t codeFor(const RValue& value) const { return codes.of(value.type.scalarKind()); }
};

std::vector<ir::tac::Operand> idsOf(std::span<const RValue> terms) {
    std::vector<ir::tac::Operand> ids;
    for (const RValue& term : terms) ids.push_back(term.id);
    return ids;
}

RValue extendedAs(const Use& use, const Type& result) {
    return use.code.extended(use.builtin.codeFor(use.x[0]), result, idsOf(use.x));
}

RValue coreAs(const Use& use, const Type& result) {
    use.code.setSpelling(use.builtin.name);
    RValue term = use.code.op(use.builtin.codeFor(use.x[0]), result, idsOf(use.x));
    use.code.setSpelling({});
    return term;
}

RValue extended(const Use& use) {
    return extendedAs(use, use.x[0].type);
}
RValue toScalar(const Use& use) {
    return extendedAs(use, floatType());
}
RValue pack(const Use& use) {
    return extendedAs(use, uintType());
}
RValue unpack(const Use& use) {
    return extendedAs(use, floatType(2));
}
RValue core(const Use& use) {
    return coreAs(use, use.x[0].type);
}
template <Scalar scalar>
RValue coreTo(const Use& use) {
    return coreAs(use, use.x[0].type.withScalar(scalar));
}
RValue reduce(const Use& use) {
    return coreAs(use, boolType());
}
RValue dot(const Use& use) {
    return use.code.dot(use.x[0], use.x[1]);
}
RValue select(const Use& use) {
    return use.code.select(use.x[2], use.x[1], use.x[0]);
}
RValue componentProduct(const Use& use) {
    return use.code.multiply(use.x[0], use.x[1]);
}
RValue transpose(const Use& use) {
    return use.code.transpose(use.x[0]);
}
RValue fromBase(const Use& use) {
    return use.host.callBase(use.builtin.method, use.x[0].id);
}

RValue outerProduct(const Use& use) {
    std::vector<RValue> columns;
    for (uint32_t i = 0; i < use.x[1].type.count(); ++i)
        columns.push_back(use.code.scale(use.x[0], use.code.part(use.x[1], i)));
    return use.code.construct(Type::matrix(Scalar::Float, use.x[1].type.count(), use.x[0].type.count()), columns);
}

RValue flooredModulo(const Use& use) {
    Emitter& code = use.code;
    const RValue quotient = code.binary(ast::Op::Divide, use.x[0], use.x[1]);
    return code.subtract(use.x[0],
                         code.multiply(use.x[1], code.extended(GLSLstd450Floor, quotient.type, {quotient.id})));
}

// A driver may tell -0 from 0, and so put a row of pixels at -pi that Skia has at pi.
RValue angle(const Use& use) {
    Emitter& code = use.code;
    const RValue& y = use.x[0];
    const RValue size =
        code.extended(GLSLstd450Atan2, y.type, {code.extended(GLSLstd450FAbs, y.type, {y.id}).id, use.x[1].id});
    return code.select(code.binary(ast::Op::Less, y, code.zero(y.type)), code.op(spv::OpFNegate, y.type, {size.id}),
                       size);
}

// Vulkan leaves `clamp` and `smoothstep` undefined for bounds in the wrong order, which programs rely on.
RValue clamp(const Use& use) {
    const Type& type = use.x[0].type;
    const RValue raised = use.code.extended(use.builtin.codeFor(use.x[0]), type, {use.x[0].id, use.x[1].id});
    const emit::Opcodes least{GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin};
    return use.code.extended(least.of(type.scalarKind()), type, {raised.id, use.x[2].id});
}

RValue saturated(Emitter& code, const RValue& x) {
    return code.extended(GLSLstd450FClamp, x.type, {x.id, code.zero(x.type).id, code.number(x.type, 1).id});
}

RValue saturate(const Use& use) {
    return saturated(use.code, use.x[0]);
}

RValue smoothStep(const Use& use) {
    Emitter& code = use.code;
    const RValue along = code.subtract(use.x[2], use.x[0]);
    const RValue width = code.subtract(use.x[1], use.x[0]);
    const RValue zero = code.zero(width.type);
    // Equal edges make a hard one. A driver that sees the division by zero may give any number.
    const RValue isHard = code.binary(ast::Op::Equal, width, zero);
    const RValue hard = code.withScalar(code.binary(ast::Op::Greater, along, zero), Scalar::Float);
    const RValue divisor = code.select(isHard, code.number(width.type, 1), width);
    const RValue t = code.select(isHard, hard, saturated(code, code.binary(ast::Op::Divide, along, divisor)));
    const RValue three = code.number(t.type, 3);
    const RValue rest = code.subtract(three, code.add(t, t));
    return code.multiply(code.multiply(t, t), rest);
}

RValue splitWhole(const Use& use) {
    const RValue whole = use.code.extended(GLSLstd450Trunc, use.x[0].type, {use.x[0].id});
    use.host.output(1, whole);
    return use.code.subtract(use.x[0], whole);
}

RValue unpremultiply(const Use& use) {
    Emitter& code = use.code;
    const RValue alpha = code.part(use.x[0], 3);
    const RValue divisor = code.extended(GLSLstd450FMax, alpha.type, {alpha.id, code.number(alpha.type, 0.0001).id});
    const RValue divisors = code.construct(use.x[0].type, {divisor, divisor, divisor, code.number(alpha.type, 1)});
    return code.binary(ast::Op::Divide, use.x[0], divisors);
}

constexpr Builtin ofOne(std::string_view name, uint32_t floating, uint32_t integer = 0) {
    return {name, "T", extended, {floating, integer}};
}

constexpr Builtin comparison(std::string_view name, emit::Opcodes codes) {
    return {name, "TT", coreTo<Scalar::Bool>, codes, Shape::Vector};
}

constexpr Builtin helper(std::string_view name, Shape shape, std::string_view method) {
    return {name, "T", fromBase, {1}, shape, method};
}

constexpr auto kBuiltins = std::to_array<Builtin>({
    ofOne("radians", GLSLstd450Radians),
    ofOne("degrees", GLSLstd450Degrees),
    ofOne("sin", GLSLstd450Sin),
    ofOne("cos", GLSLstd450Cos),
    ofOne("tan", GLSLstd450Tan),
    ofOne("asin", GLSLstd450Asin),
    ofOne("acos", GLSLstd450Acos),
    ofOne("atan", GLSLstd450Atan),
    {"atan", "TT", angle},
    ofOne("sinh", GLSLstd450Sinh),
    ofOne("cosh", GLSLstd450Cosh),
    ofOne("tanh", GLSLstd450Tanh),
    ofOne("asinh", GLSLstd450Asinh),
    ofOne("acosh", GLSLstd450Acosh),
    ofOne("atanh", GLSLstd450Atanh),

    {"pow", "TT", extended, {GLSLstd450Pow}},
    ofOne("exp", GLSLstd450Exp),
    ofOne("log", GLSLstd450Log),
    ofOne("exp2", GLSLstd450Exp2),
    ofOne("log2", GLSLstd450Log2),
    ofOne("sqrt", GLSLstd450Sqrt),
    ofOne("inversesqrt", GLSLstd450InverseSqrt),

    ofOne("abs", GLSLstd450FAbs, GLSLstd450SAbs),
    ofOne("sign", GLSLstd450FSign, GLSLstd450SSign),
    ofOne("floor", GLSLstd450Floor),
    ofOne("ceil", GLSLstd450Ceil),
    ofOne("fract", GLSLstd450Fract),
    ofOne("trunc", GLSLstd450Trunc),
    ofOne("round", GLSLstd450RoundEven),
    ofOne("roundEven", GLSLstd450RoundEven),
    {"mod", "TS", flooredModulo},
    {"modf", "TT", splitWhole},
    {"min", "TS", extended, {GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin}},
    {"max", "TS", extended, {GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax}},
    {"clamp", "TSS", clamp, {GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax}},
    {"saturate", "T", saturate},
    {"mix", "TTS", extended, {GLSLstd450FMix}},
    {"mix", "TTB", select, {1, 1, 1, 1}},
    {"step", "ST", extended, {GLSLstd450Step}},
    {"smoothstep", "SST", smoothStep},
    {"isnan", "T", coreTo<Scalar::Bool>, {spv::OpIsNan}},
    {"isinf", "T", coreTo<Scalar::Bool>, {spv::OpIsInf}},

    {"floatBitsToInt", "T", coreTo<Scalar::Int>, {spv::OpBitcast}},
    {"floatBitsToUint", "T", coreTo<Scalar::UInt>, {spv::OpBitcast}},
    {"intBitsToFloat", "T", coreTo<Scalar::Float>, {0, spv::OpBitcast}},
    {"uintBitsToFloat", "T", coreTo<Scalar::Float>, {0, 0, spv::OpBitcast}},
    {"packUnorm2x16", "T", pack, {GLSLstd450PackUnorm2x16}, Shape::Two},
    {"packSnorm2x16", "T", pack, {GLSLstd450PackSnorm2x16}, Shape::Two},
    {"packHalf2x16", "T", pack, {GLSLstd450PackHalf2x16}, Shape::Two},
    {"unpackUnorm2x16", "T", unpack, {0, 0, GLSLstd450UnpackUnorm2x16}, Shape::One},
    {"unpackSnorm2x16", "T", unpack, {0, 0, GLSLstd450UnpackSnorm2x16}, Shape::One},
    {"unpackHalf2x16", "T", unpack, {0, 0, GLSLstd450UnpackHalf2x16}, Shape::One},

    {"length", "T", toScalar, {GLSLstd450Length}},
    {"distance", "TT", toScalar, {GLSLstd450Distance}},
    {"dot", "TT", dot},
    {"cross", "TT", extended, {GLSLstd450Cross}, Shape::Three},
    ofOne("normalize", GLSLstd450Normalize),
    {"faceforward", "TTT", extended, {GLSLstd450FaceForward}},
    {"reflect", "TT", extended, {GLSLstd450Reflect}},
    {"refract", "TTs", extended, {GLSLstd450Refract}},

    {"matrixCompMult", "TT", componentProduct, {1}, Shape::Matrix},
    {"transpose", "T", transpose, {1}, Shape::Matrix},
    {"outerProduct", "TV", outerProduct, {1}, Shape::Vector},
    {"inverse", "T", extended, {GLSLstd450MatrixInverse}, Shape::Square},
    {"determinant", "T", toScalar, {GLSLstd450Determinant}, Shape::Square},

    comparison("lessThan", {spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan}),
    comparison("lessThanEqual", {spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual}),
    comparison("greaterThan", {spv::OpFOrdGreaterThan, spv::OpSGreaterThan, spv::OpUGreaterThan}),
    comparison("greaterThanEqual", {spv::OpFOrdGreaterThanEqual, spv::OpSGreaterThanEqual, spv::OpUGreaterThanEqual}),
    comparison("equal", {spv::OpFOrdEqual, spv::OpIEqual, spv::OpIEqual, spv::OpLogicalEqual}),
    comparison("notEqual", {spv::OpFUnordNotEqual, spv::OpINotEqual, spv::OpINotEqual, spv::OpLogicalNotEqual}),
    {"any", "T", reduce, {.boolean = spv::OpAny}, Shape::Vector},
    {"all", "T", reduce, {.boolean = spv::OpAll}, Shape::Vector},
    {"not", "T", core, {.boolean = spv::OpLogicalNot}, Shape::Vector},

    {"dFdx", "T", core, {spv::OpDPdx}},
    {"dFdy", "T", core, {spv::OpDPdy}},
    {"fwidth", "T", core, {spv::OpFwidth}},

    {"unpremul", "T", unpremultiply, {1}, Shape::Four},
    helper("toLinearSrgb", Shape::Three, "ToLinearSrgb"),
    helper("fromLinearSrgb", Shape::Three, "FromLinearSrgb"),
    helper("mixHash", Shape::One, "mixHash"),
    helper("mixHash2", Shape::Two, "mixHash2"),
    helper("mixNoise", Shape::Two, "mixNoise"),
    helper("ava3dHash", Shape::One, "mixHash"),
    helper("ava3dHash2", Shape::Two, "mixHash2"),
    helper("ava3dNoise", Shape::Two, "mixNoise"),
});

bool hasShape(const Type& type, Shape shape) {
    if (type.is(TypeKind::Matrix))
        return shape == Shape::Matrix || (shape == Shape::Square && type.rows() == type.columns());
    if (!type.isNumeric() || shape >= Shape::Matrix) return false;
    if (shape == Shape::Any || shape == Shape::Vector) return shape == Shape::Any || type.is(TypeKind::Vector);
    return type.count() == 1 + static_cast<uint32_t>(shape) - static_cast<uint32_t>(Shape::One);
}

/// T, if the overload takes the arguments.
std::optional<SkType> match(const Builtin& builtin, std::span<const Value> arguments) {
    if (arguments.size() != builtin.parameters.size()) return std::nullopt;
    const Value& model = arguments[builtin.parameters.find('T')];
    if (!hasShape(model.type, builtin.shape)) return std::nullopt;

    std::optional<SkType> scalar = model.skType();
    for (size_t i = 0; i < arguments.size() && scalar; ++i) {
        const Type& type = arguments[i].type;
        const bool isLikeModel = type.kind() == model.type.kind() && type.rows() == model.type.rows() &&
                                 type.columns() == model.type.columns();
        const char letter = builtin.parameters[i];
        const bool fits = letter == 'V'   ? type.is(TypeKind::Vector)
                          : letter == 's' ? type.is(TypeKind::Scalar)
                                          : isLikeModel || (letter == 'S' && type.is(TypeKind::Scalar));
        if (!fits || (letter == 'B' && type.scalarKind() != Scalar::Bool)) return std::nullopt;
        if (letter != 'B') scalar = commonScalar(*scalar, arguments[i].skType());
    }
    if (!scalar) return std::nullopt;
    Scalar kind = scalar->type.scalarKind();
    // Skia's runtime shaders lack the integer overloads, so there `max(1, 2) / 4` is a half.
    if (scalar->precision == Precision::Literal && builtin.codes.floating != 0) kind = Scalar::Float;
    if (scalar->precision == Precision::Literal && kind == Scalar::Int && builtin.codes.signedInteger == 0)
        kind = Scalar::UInt;
    if (builtin.codes.of(kind) == 0) return std::nullopt;
    return SkType{model.type.withScalar(kind),
                  scalar->precision == Precision::Half ? Precision::Half : Precision::Full};
}

}  // namespace

Value callIntrinsic(std::string_view name, std::span<const Value> arguments, const IntrinsicHost& host) {
    for (const Builtin& builtin : kBuiltins) {
        const std::optional<SkType> type = builtin.name == name ? match(builtin, arguments) : std::nullopt;
        if (!type) continue;
        std::vector<RValue> converted(arguments.begin(), arguments.end());
        for (size_t i = 0; i < converted.size(); ++i) {
            const char letter = builtin.parameters[i];
            if (letter != 'B' && letter != 'V')
                converted[i] = host.code.convert(converted[i], letter == 's' ? type->type.element() : type->type);
        }
        const RValue result = builtin.emit({host, host.code, builtin, converted});
        const bool keepsPrecision = type->holds(Scalar::Float) && result.type.scalarKind() == Scalar::Float;
        return {result, keepsPrecision ? type->precision : Precision::Full};
    }
    return {};
}

std::vector<std::string_view> intrinsicNames() {
    std::vector<std::string_view> names;
    names.reserve(kBuiltins.size());
    for (const Builtin& builtin : kBuiltins) names.push_back(builtin.name);
    return names;
}

std::string_view skslNameFor(std::string_view foreign) {
    constexpr auto kCounterparts = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"lerp", "mix"},
        {"frac", "fract"},
        {"fmod", "mod"},
        {"atan2", "atan(y, x)"},
        {"rsqrt", "inversesqrt"},
        {"mul", "*"},
        {"ddx", "dFdx"},
        {"ddy", "dFdy"},
        {"sample", "child.eval(p)"},
        {"texture", "child.eval(p)"},
        {"texture2D", "child.eval(p)"},
    });
    const auto* found = std::find_if(kCounterparts.begin(), kCounterparts.end(),
                                     [&](const auto& pair) { return pair.first == foreign; });
    return found != kCounterparts.end() ? found->second : std::string_view();
}

}  // namespace spvmix::frontend::sksl
