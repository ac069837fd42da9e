// Which types convert to which, how good each conversion is, and where operands meet.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "frontend/syntax/ast.h"
#include "frontend/types/type_queries.h"

namespace spvmix::frontend {

/// How much an implicit conversion changes. Lower is better in both.
struct ConversionCost {
    /// HLSL's order: exact, splat, promotion, conversion, narrowing, each of those with a splat after the one without,
    /// and then the same with a truncation.
    uint8_t rank = 0;
    /// Tells conversions of one rank apart.
    uint8_t detail = 0;
};

/// One argument of a call, as overloads and intrinsics see it.
struct Argument {
    Type type;
    Primitive outputStream = Primitive::None;
    bool isUntyped = false;       // Made of literals without a suffix, so it takes the precision that it meets.
    bool keepsItsStruct = false;  // As from HLSL 2021 on.
};

/// Nothing if there is no implicit conversion.
std::optional<ConversionCost> conversionCost(const Type& from, const Type& to, bool isUntyped = false);
inline bool canConvert(const Type& from, const Type& to) {
    return conversionCost(from, to).has_value();
}

/// Whether a conversion that exists is between unrelated structs, which HLSL 2021 does not make implicitly.
bool convertsByFields(const Type& from, const Type& to);

/// Where two numeric operands meet: at the smaller size and the higher scalar.
std::optional<Type> commonType(const Type& a, const Type& b);

struct OperatorTypes {
    Type left;
    Type right;
    Type result;
};
/// What the operands of a binary operator are converted to, and what it gives. Nothing if it is not defined for them.
std::optional<OperatorTypes> operatorTypes(ast::Op operation, const Type& a, const Type& b);

/// The type that a literal without a suffix takes beside another operand, so that `x * 2.0` keeps the size of `x`.
Type literalBeside(const Type& literal, const Type& other);

/// The type as a message names it, with `half` for a `float` of low precision.
std::string describe(const Type& type);
std::string describe(const Argument& argument);
/// Such as "(float3, int)".
std::string describe(std::span<const Argument> arguments);

}  // namespace spvmix::frontend
