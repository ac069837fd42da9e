// SkSL's types: those of three-address code, with the precision that tells overloads apart and shows in messages.
// A matrix's "rows" in three-address code are SPIR-V's columns, and so SkSL's: `float2x3` has 2 "rows" of 3.
#pragma once

#include "frontend/emit/emitter.h"

namespace spvmix::frontend::sksl {

using ir::Type;
using ir::TypeKind;

/// Every one is computed in 32 bits. A literal, or arithmetic on literals alone, takes the type of what it meets.
enum class Precision : uint8_t { Literal, Half, Full };

struct SkType {
    Type type;
    Precision precision = Precision::Full;  // Of an array, that of its elements.

    bool is(TypeKind kind) const { return type.is(kind); }
    bool holds(Scalar scalar) const { return type.isNumeric() && type.scalarKind() == scalar; }
    bool operator==(const SkType&) const = default;
    /// The type's name in SkSL.
    std::string text() const;
};

/// A computed value. It is false after an error, which has been reported.
struct Value : emit::RValue {
    Value() = default;
    Value(emit::RValue term, Precision given = Precision::Full)
        : RValue(std::move(term)),
          precision(type.isNumeric() && type.scalarKind() == Scalar::Bool ? Precision::Full : given) {}

    SkType skType() const { return {type, precision}; }

    Precision precision = Precision::Full;
};

/// `void`, or a scalar, vector or matrix in either spelling.
std::optional<SkType> builtInType(std::string_view name);

/// Ranks an implicit conversion, or returns nothing if there is none. The overload with the lower cost wins.
std::optional<uint32_t> conversionCost(const SkType& from, const SkType& to);

/// The scalar that both numeric types can be given implicitly, whatever their shapes.
std::optional<SkType> commonScalar(const SkType& a, const SkType& b);

/// Such as "(float2, int)".
std::string describe(std::span<const SkType> types);

}  // namespace spvmix::frontend::sksl
