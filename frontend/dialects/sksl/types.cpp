#include "frontend/dialects/sksl/types.h"

#include <fmt/core.h>

namespace spvmix::frontend::sksl {
namespace {

struct Family {
    std::string_view scalarName;
    std::string_view vectorName;  // As GLSL has it.
    Scalar scalar;
    Precision precision = Precision::Full;
};

constexpr std::array<Family, 6> kFamilies{{
    {"float", "vec", Scalar::Float},
    {"half", "", Scalar::Float, Precision::Half},
    {"int", "ivec", Scalar::Int},
    {"short", "", Scalar::Int, Precision::Half},
    {"uint", "uvec", Scalar::UInt},
    {"bool", "bvec", Scalar::Bool},
}};

/// 2 to 4, or else 0.
uint32_t dimensionOf(std::string_view text) {
    return text.size() == 1 && text[0] >= '2' && text[0] <= '4' ? text[0] - '0' : 0;
}

/// Parses the "CxR" of a matrix type's name.
std::optional<SkType> matrixOf(std::string_view shape, Precision precision) {
    if (shape.size() != 3 || shape[1] != 'x') return std::nullopt;
    const uint32_t columns = dimensionOf(shape.substr(0, 1));
    const uint32_t rows = dimensionOf(shape.substr(2));
    if (columns == 0 || rows == 0) return std::nullopt;
    return SkType{Type::matrix(Scalar::Float, columns, rows), precision};
}

/// An integer literal may become an unsigned or floating number.
bool widens(const SkType& from, Scalar to) {
    return from.precision == Precision::Literal && ir::traitsOf(from.type.scalarKind()).rank < ir::traitsOf(to).rank;
}

}  // namespace

std::string SkType::text() const {
    if (is(TypeKind::Array)) return fmt::format("{}[{}]", SkType{type.element(), precision}.text(), type.count());
    if (is(TypeKind::Resource)) return "shader";
    if (precision != Precision::Half) return type.text();
    if (holds(Scalar::Int)) return "short" + type.text().substr(std::string_view("int").size());
    return holds(Scalar::Float) ? "half" + type.text().substr(std::string_view("float").size()) : type.text();
}

std::optional<SkType> builtInType(std::string_view name) {
    if (name == "void") return SkType();
    if (name.starts_with("mat")) {
        const uint32_t size = dimensionOf(name.substr(3));
        return size != 0 ? SkType{Type::matrix(Scalar::Float, size, size)} : matrixOf(name.substr(3), Precision::Full);
    }
    for (const Family& family : kFamilies) {
        if (name == family.scalarName) return SkType{Type::scalar(family.scalar), family.precision};
        for (const std::string_view stem : {family.scalarName, family.vectorName}) {
            if (stem.empty() || !name.starts_with(stem)) continue;
            const std::string_view shape = name.substr(stem.size());
            if (const uint32_t size = dimensionOf(shape))
                return SkType{Type::vector(family.scalar, size), family.precision};
            if (family.scalar == Scalar::Float && stem == family.scalarName) return matrixOf(shape, family.precision);
        }
    }
    return std::nullopt;
}

std::optional<uint32_t> conversionCost(const SkType& from, const SkType& to) {
    constexpr uint32_t kNarrowing = 1000;  // More than widening every other argument.
    if (from.type == to.type) {
        if (from.precision == Precision::Literal) return 0;
        const int steps = static_cast<int>(to.precision) - static_cast<int>(from.precision);
        return steps < 0 ? kNarrowing : steps;
    }
    if (from.is(TypeKind::Scalar) && to.is(TypeKind::Scalar) && widens(from, to.type.scalarKind())) return 0;
    return std::nullopt;
}

std::optional<SkType> commonScalar(const SkType& a, const SkType& b) {
    if (!a.type.isNumeric() || !b.type.isNumeric()) return std::nullopt;
    const Scalar scalar = ir::promoted(a.type.scalarKind(), b.type.scalarKind());
    for (const SkType* side : {&a, &b}) {
        if (!side->holds(scalar) && !widens(*side, scalar)) return std::nullopt;
    }
    return SkType{Type::scalar(scalar), std::max(a.precision, b.precision)};
}

std::string describe(std::span<const SkType> types) {
    std::string text;
    for (const SkType& type : types) text.append(text.empty() ? "" : ", ").append(type.text());
    return '(' + text + ')';
}

}  // namespace spvmix::frontend::sksl
