#include "frontend/types/conversions.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/types/builtin_types.h"
#include "ir/types/handles.h"

namespace spvmix::frontend {
namespace {

// A rank is the sum of one of these for the shape and one for the scalar.
constexpr uint8_t kSplat = 1;
constexpr uint8_t kPromotion = 2;
constexpr uint8_t kConversion = 4;
constexpr uint8_t kNarrowing = 6;
constexpr uint8_t kTruncation = 16;

ConversionCost precisionCost(const Type& from, const Type& to, bool isUntyped) {
    if (from.isLowPrecision() == to.isLowPrecision()) return {};
    if (from.isLowPrecision()) return {kPromotion, 1};
    return isUntyped ? ConversionCost{0, 1} : ConversionCost{kNarrowing, 3};
}

ConversionCost scalarCost(const Type& fromType, const Type& toType, bool isUntyped) {
    const Scalar from = fromType.scalarKind();
    const Scalar to = toType.scalarKind();
    if (fromType.enumeration() != toType.enumeration() && toType.enumeration() != 0) return {kNarrowing, 9};
    if (fromType.enumeration() != toType.enumeration() && from == to) return {kPromotion, 1};
    if (from == to) return precisionCost(fromType, toType, isUntyped);
    // Of `f(half)` and `f(float)`, an integer takes the second.
    const uint8_t low = toType.isLowPrecision() ? 1 : 0;
    const auto cost = [&](uint8_t rank, uint8_t detail) { return ConversionCost{rank, uint8_t(detail + low)}; };
    if (to == Scalar::Bool || (isFloating(from) && isInteger(to))) return cost(kNarrowing, 7);
    const ir::ScalarTraits& source = ir::traitsOf(from);
    const ir::ScalarTraits& target = ir::traitsOf(to);
    if (source.isInteger == target.isInteger && source.isFloat == target.isFloat && source.bytes != target.bytes) {
        const uint8_t otherSign = source.isSigned == target.isSigned ? 0 : 1;
        if (source.bytes < target.bytes) return cost(kPromotion, target.bytes / 4 + 2 * otherSign);
        return cost(isUntyped ? kConversion : kNarrowing, 3 + otherSign);
    }
    // Of `f(int, int)` and `f(uint, uint)`, a literal beside a `uint` takes the second.
    if (isUntyped && source.isInteger && target.isInteger) return cost(kConversion - 1, 1);
    if (target.bytes != 4) return cost(kConversion, target.bytes == 8 ? 4 : 5);
    return cost(kConversion, isInteger(to) && (from != Scalar::Bool || to == Scalar::Int) ? 1 : 2);
}

std::optional<ConversionCost> shapeCost(const Type& from, const Type& to) {
    if (from.is(TypeKind::Scalar)) return ConversionCost{to.is(TypeKind::Scalar) ? uint8_t{0} : kSplat};
    if (to.is(TypeKind::Scalar)) return ConversionCost{kTruncation, 20};
    if (from.kind() == to.kind()) {
        if (to.rows() > from.rows() || to.columns() > from.columns()) return std::nullopt;
        const auto dropped = static_cast<uint8_t>(from.rows() - to.rows() + from.columns() - to.columns());
        return dropped == 0 ? ConversionCost{} : ConversionCost{kTruncation, dropped};
    }
    if (from.scalarCount() == to.scalarCount()) return ConversionCost{kConversion, 4};
    const Type& matrix = from.is(TypeKind::Matrix) ? from : to;
    const bool isOneLine = matrix.rows() == 1 || matrix.columns() == 1;
    if (!isOneLine || from.scalarCount() < to.scalarCount()) return std::nullopt;
    return ConversionCost{kTruncation, static_cast<uint8_t>(4 + from.scalarCount() - to.scalarCount())};
}

std::optional<ConversionCost> streamsCost(ir::StreamsKind from, ir::StreamsKind to) {
    using enum ir::StreamsKind;
    if (from == Input && to == Output) return ConversionCost{kConversion, 2};
    if ((from == Input && to == Streams) || (from == Streams && to == Output)) return ConversionCost{kConversion, 1};
    if (from == Streams && to == Constants) return ConversionCost{kConversion, 2};
    return std::nullopt;
}

/// Whether two types differ at most in the names of their structs and fields.
bool haveSameFields(const Type& a, const Type& b) {
    if (a == b) return true;
    if (a.kind() != b.kind() || a.count() != b.count()) return false;
    if (a.is(TypeKind::Array)) return haveSameFields(a.element(), b.element());
    return a.is(TypeKind::Struct) &&
           std::equal(a.fields().begin(), a.fields().end(), b.fields().begin(),
                      [](const ir::Field& x, const ir::Field& y) { return haveSameFields(x.type, y.type); });
}

uint8_t depthOfBase(const Type& derived, const Type& base) {
    return derived == base ? 0 : depthOfBase(derived.bases()[0], base) + 1;
}

bool isShift(ast::Op operation) {
    return operation == ast::Op::ShiftLeft || operation == ast::Op::ShiftRight;
}

bool isBitwise(ast::Op operation) {
    return operation == ast::Op::BitAnd || operation == ast::Op::BitXor || operation == ast::Op::BitOr;
}

/// The one type that both operands take, or nothing if the operator is not defined for them.
std::optional<Type> operandType(ast::Op operation, const Type& a, const Type& b) {
    std::optional<Type> common = commonType(a, b);
    if (!common) return std::nullopt;
    if (operation == ast::Op::LogicalAnd || operation == ast::Op::LogicalOr) return common->withScalar(Scalar::Bool);
    if ((isShift(operation) || isBitwise(operation)) && isFloating(common->scalarKind())) return std::nullopt;
    if (isShift(operation)) return common->withScalar(ir::asNumber(a.scalarKind()));
    if (isBitwise(operation) || operation == ast::Op::Equal || operation == ast::Op::NotEqual) return common;
    return common->withScalar(ir::asNumber(common->scalarKind()));
}

/// `Streams` and its kin have the four operations of arithmetic, among themselves and with a scalar.
std::optional<OperatorTypes> streamsOperatorTypes(ast::Op operation, const Type& a, const Type& b) {
    const Type type = !a.is(TypeKind::Streams) || canConvert(a, b) ? b : a;
    const auto fits = [&](const Type& side) { return side.is(TypeKind::Scalar) || canConvert(side, type); };
    const bool isArithmetic = operation == ast::Op::Add || operation == ast::Op::Subtract ||
                              operation == ast::Op::Multiply || operation == ast::Op::Divide;
    if (!isArithmetic || !fits(a) || !fits(b)) return std::nullopt;
    return OperatorTypes{a.isNumeric() ? floatType() : type, b.isNumeric() ? floatType() : type, type};
}

}  // namespace

std::optional<ConversionCost> conversionCost(const Type& from, const Type& to, bool isUntyped) {
    if (from.isNumeric() && to.isNumeric()) {
        const std::optional<ConversionCost> shape = shapeCost(from, to);
        if (!shape) return std::nullopt;
        const ConversionCost scalar = scalarCost(from, to, isUntyped);
        return ConversionCost{uint8_t(shape->rank + scalar.rank), uint8_t(shape->detail + scalar.detail)};
    }
    if (from.kind() != to.kind() || from.is(TypeKind::Void)) return std::nullopt;
    if (from == to) {
        if (from.is(TypeKind::Resource)) return precisionCost(from.element(), to.element(), false);
        return precisionCost(innermost(from), innermost(to), false);
    }
    if (from.is(TypeKind::Streams)) return streamsCost(from.streamsKind(), to.streamsKind());
    if (isDerivedFrom(from, to)) return ConversionCost{kConversion, depthOfBase(from, to)};
    if (isData(from) && !from.hasBitFields() && !to.hasBitFields() && haveSameFields(from, to))
        return ConversionCost{kNarrowing, 8};
    // Textures that differ only in how many components they return are the same descriptor.
    const bool isTexture = from.is(TypeKind::Resource) && !isStorageBuffer(from) && from.element().isNumeric();
    if (isTexture && from.spirvHash() == to.spirvHash()) return ConversionCost{kConversion, 1};
    if (isTexture && ir::canStandFor(from, to)) return ConversionCost{kConversion, 2};
    return std::nullopt;
}

bool convertsByFields(const Type& from, const Type& to) {
    return innermost(from).is(TypeKind::Struct) && !(from == to) && !isDerivedFrom(from, to);
}

std::optional<Type> commonType(const Type& a, const Type& b) {
    if (!a.isNumeric() || !b.isNumeric()) return std::nullopt;
    const Scalar scalar = ir::promoted(a.scalarKind(), b.scalarKind());
    if (a.is(TypeKind::Scalar)) return b.withScalar(scalar);
    if (b.is(TypeKind::Scalar)) return a.withScalar(scalar);
    if (a.kind() != b.kind()) {
        if (shapeCost(b, a)) return a.withScalar(scalar);
        return shapeCost(a, b) ? std::optional(b.withScalar(scalar)) : std::nullopt;
    }
    const uint32_t columns = std::min(a.columns(), b.columns());
    if (a.is(TypeKind::Vector)) return Type::vector(scalar, columns);
    return matrixType(scalar, std::min(a.rows(), b.rows()), columns);
}

Type literalBeside(const Type& literal, const Type& other) {
    if (!literal.isNumeric() || !other.isNumeric()) return literal;
    const Scalar scalar = other.scalarKind();
    const bool isOwnKind = isFloating(literal.scalarKind()) == isFloating(scalar) && ir::traitsOf(scalar).bytes != 4;
    return isOwnKind && scalar != Scalar::Double ? literal.withScalar(scalar) : literal;
}

std::optional<OperatorTypes> operatorTypes(ast::Op operation, const Type& a, const Type& b) {
    if (a.is(TypeKind::Streams) || b.is(TypeKind::Streams)) return streamsOperatorTypes(operation, a, b);
    const std::optional<Type> type = operandType(operation, a, b);
    if (!type) return std::nullopt;
    OperatorTypes types{*type, *type, ast::isComparison(operation) ? type->withScalar(Scalar::Bool) : *type};
    // A factor stays a scalar, since SPIR-V can scale a vector or matrix by one.
    if (operation == ast::Op::Multiply && a.is(TypeKind::Scalar)) types.left = Type::scalar(type->scalarKind());
    if (operation == ast::Op::Multiply && b.is(TypeKind::Scalar)) types.right = Type::scalar(type->scalarKind());
    return types;
}

std::string describe(const Type& type) {
    std::string text = type.text();
    if (!type.isLowPrecision()) return text;
    return isFloating(type.scalarKind()) ? "half" + text.substr(std::string_view("float").size()) : "min16" + text;
}

std::string describe(const Argument& argument) {
    switch (argument.outputStream) {
        case Primitive::None: return describe(argument.type);
        case Primitive::Points: return "PointStream";
        case Primitive::Lines: return "LineStream";
        default: return "TriangleStream";
    }
}

std::string describe(std::span<const Argument> arguments) {
    std::string list;
    for (const Argument& argument : arguments) list += (list.empty() ? "" : ", ") + describe(argument);
    return fmt::format("({})", list);
}

}  // namespace spvmix::frontend
