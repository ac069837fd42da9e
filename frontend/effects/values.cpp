#include "frontend/effects/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "ir/types/type_names.h"

namespace spvmix::frontend {
namespace {

using ast::Op;

constexpr size_t kMaxTextLength = 64 << 10;

bool isNumber(const EffectValue& value) {
    return value.as<int64_t>() || value.as<double>();
}

/// Integers have 32 bits, signed or not.
std::optional<EffectValue> integerFrom(double number) {
    if (!(number >= INT32_MIN && number <= UINT32_MAX)) return std::nullopt;
    return static_cast<int64_t>(number);
}

std::optional<bool> areEqual(const EffectValue& left, const EffectValue& right) {
    const std::optional<double> a = numberOf(left);
    const std::optional<double> b = numberOf(right);
    if (a && b) return *a == *b;
    if (left.isNull() || right.isNull()) return false;
    const std::optional<std::string> first = argumentText(left);
    const std::optional<std::string> second = argumentText(right);
    if (!first || !second) return std::nullopt;
    return *first == *second;
}

std::optional<EffectValue> applyToBits(Op op, int64_t a, int64_t b) {
    switch (op) {
        case Op::BitAnd: return a & b;
        case Op::BitOr: return a | b;
        case Op::BitXor: return a ^ b;
        case Op::ShiftLeft: return integerFrom(std::ldexp(static_cast<double>(a), static_cast<int>(b & 31)));
        case Op::ShiftRight: return a >> (b & 31);
        default: return std::nullopt;
    }
}

std::optional<double> calculate(Op op, double a, double b) {
    switch (op) {
        case Op::Add: return a + b;
        case Op::Subtract: return a - b;
        case Op::Multiply: return a * b;
        case Op::Divide: return a / b;
        case Op::Remainder: return std::fmod(a, b);
        default: return std::nullopt;
    }
}

}  // namespace

std::string canonicalKey(std::string_view key) {
    constexpr std::string_view kEnding = "Keys";
    const std::string_view owner = key.substr(0, key.find('.'));
    std::string canonical(key);
    if (owner.size() > kEnding.size() && owner.size() < key.size() && owner.ends_with(kEnding)) {
        canonical.erase(owner.size() - kEnding.size(), kEnding.size());
    }
    return canonical;
}

EffectValue engineDefault(std::string_view key) {
    // The zeros are numbers that become macros, where null would give empty text.
    constexpr std::pair<std::string_view, int> kNumbers[] = {
        {"AmbientOcclusionBlur.BlurScale", 2},
        {"AmbientOcclusionBlur.Count", 9},
        {"AmbientOcclusionBlur.EdgeSharpness", 4},
        {"FXAAEffect.GreenAsLumaKey", 0},
        {"FXAAEffect.QualityKey", 15},
        {"Material.SkinningMaxBones", 56},
        {"ParticleBase.UsesSoftEdge", 0},
        {"SSLR.ResolveSamples", 1},
        {"StrideEffectBase.ModelTransformUsage", 0},
        {"SubsurfaceScattering.FollowSurface", 1},
    };
    for (const auto& [name, number] : kNumbers) {
        if (name == key) return number;
    }
    if (key == "SSLR.ReduceHighlights" || key == "MaterialFrontBackBlendShader.UseNormalBackFace") return true;
    if (key == "ColorTransform.Shader") return Composition("ColorTransformShader");
    return {};
}

const char* kindOf(const EffectValue& value) {
    if (value.isNull()) return "null";
    if (value.as<bool>()) return "a bool";
    if (isNumber(value)) return "a number";
    if (value.as<std::string>()) return "a string";
    if (value.as<Composition>()) return "a composition";
    if (value.as<EffectParameters>()) return "a parameter set";
    return isVector(value) ? "a vector" : "a list";
}

std::optional<double> numberOf(const EffectValue& value) {
    if (const auto* flag = value.as<bool>()) return *flag ? 1 : 0;
    if (const auto* integer = value.as<int64_t>()) return static_cast<double>(*integer);
    if (const auto* real = value.as<double>()) return *real;
    if (value.isNull()) return 0;
    return std::nullopt;
}

bool isTrue(const EffectValue& value) {
    return numberOf(value).value_or(1) != 0;
}

bool isVector(const EffectValue& value) {
    const auto* list = value.as<EffectValue::List>();
    return list && list->size() >= 2 && list->size() <= 4 && std::all_of(list->begin(), list->end(), isNumber);
}

uint32_t componentsOf(std::string_view type) {
    if (const std::optional<ir::Type> numeric = ir::numericTypeNamed(type)) {
        const bool isList = numeric->is(ir::TypeKind::Vector) && numeric->scalarKind() != Scalar::Bool;
        return isList || numeric->is(ir::TypeKind::Scalar) ? numeric->columns() : 0;
    }
    // The engine's C# vectors.
    const bool hasSize = !type.empty() && type.back() >= '2' && type.back() <= '4';
    const std::string_view stem = type.substr(0, type.size() - 1);
    return hasSize && (stem == "Vector" || stem == "Int" || stem == "Color") ? type.back() - '0' : 0;
}

std::optional<EffectValue> converted(const EffectValue& value, std::string_view type) {
    const uint32_t components = componentsOf(type);
    if (components == 0) return value;
    const std::optional<double> number = numberOf(value);
    if (components > 1) {
        if (number) return EffectValue::List(components, *number);
        return isVector(value) && value.as<EffectValue::List>()->size() == components ? std::optional(value)
                                                                                      : std::nullopt;
    }
    if (!number) return std::nullopt;
    const Scalar scalar = ir::numericTypeNamed(type).value_or(ir::Type::scalar(Scalar::Float)).scalarKind();
    if (scalar == Scalar::Bool) return *number != 0;
    if (scalar == Scalar::Int || scalar == Scalar::UInt) return integerFrom(*number);
    return *number;
}

std::optional<EffectValue> apply(Op op, const EffectValue& left, const EffectValue& right) {
    if (op == Op::Equal || op == Op::NotEqual) {
        const std::optional<bool> equal = areEqual(left, right);
        if (!equal) return std::nullopt;
        return *equal == (op == Op::Equal);
    }
    if (op == Op::Add && (left.as<std::string>() || right.as<std::string>())) {
        const std::optional<std::string> first = macroText(left);
        const std::optional<std::string> second = macroText(right);
        if (!first || !second || first->size() + second->size() > kMaxTextLength) return std::nullopt;
        return *first + *second;
    }
    const std::optional<double> a = numberOf(left);
    const std::optional<double> b = numberOf(right);
    if (!a || !b) return std::nullopt;
    switch (op) {
        case Op::Less: return *a < *b;
        case Op::LessEqual: return *a <= *b;
        case Op::Greater: return *a > *b;
        case Op::GreaterEqual: return *a >= *b;
        default: break;
    }
    const bool isReal = left.as<double>() || right.as<double>();
    if (const std::optional<double> result = calculate(op, *a, *b)) {
        if (!isReal) return integerFrom(*result);
        return std::isfinite(*result) ? std::optional<EffectValue>(*result) : std::nullopt;
    }
    if (isReal || !integerFrom(*a) || !integerFrom(*b)) return std::nullopt;
    std::optional<EffectValue> bits = applyToBits(op, static_cast<int64_t>(*a), static_cast<int64_t>(*b));
    if (bits && left.as<bool>() && right.as<bool>()) return isTrue(*bits);
    return bits;
}

std::optional<EffectValue> apply(Op op, const EffectValue& operand) {
    switch (op) {
        case Op::LogicalNot: return !isTrue(operand);
        case Op::Plus: return apply(Op::Subtract, operand, 0);
        case Op::Negate: return apply(Op::Subtract, 0, operand);
        case Op::BitNot: return apply(Op::BitXor, operand, -1);
        case Op::PreIncrement:
        case Op::PostIncrement: return apply(Op::Subtract, operand, -1);
        case Op::PreDecrement:
        case Op::PostDecrement: return apply(Op::Subtract, operand, 1);
        default: return std::nullopt;
    }
}

std::optional<std::string> argumentText(const EffectValue& value) {
    if (value.isNull()) return "0";
    if (const auto* flag = value.as<bool>()) return *flag ? "true" : "false";
    if (const auto* integer = value.as<int64_t>()) return std::to_string(*integer);
    if (const auto* real = value.as<double>()) return fmt::format("{}", *real);
    if (const auto* text = value.as<std::string>()) return *text;
    if (!isVector(value)) return std::nullopt;
    const EffectValue::List& components = *value.as<EffectValue::List>();
    std::string text = fmt::format("float{}(", components.size());
    for (const EffectValue& component : components) {
        text += (&component == components.data() ? "" : ", ") + argumentText(component).value_or("");
    }
    return text + ")";
}

std::optional<std::string> macroText(const EffectValue& value) {
    if (value.isNull()) return "";
    if (const auto* flag = value.as<bool>()) return *flag ? "True" : "False";
    return argumentText(value);
}

}  // namespace spvmix::frontend
