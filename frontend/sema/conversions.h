// Which types convert to which, at what cost, and which overload is therefore the best.
#pragma once

#include "frontend/sema/scope.h"

namespace spvmix::frontend::sema {

inline bool isFloating(Scalar scalar) {
    return ir::traitsOf(scalar).isFloat;
}
inline bool isInteger(Scalar scalar) {
    return scalar == Scalar::Int || scalar == Scalar::UInt;
}
/// Whether it is made of numbers only.
bool isData(const Type& type);
/// Whether it is a struct with a resource in it, at any depth.
bool holdsResources(const Type& type);

/// Nothing if there is no implicit conversion.
std::optional<uint32_t> conversionCost(const Type& from, const Type& to);

/// Where two numeric operands meet: at the smaller size and the higher scalar.
std::optional<Type> commonType(const Type& a, const Type& b);

struct Argument {
    Type type;
    Primitive outputStream = Primitive::None;
};

struct Overload {
    LookupResult best;   // Empty if none fits.
    LookupResult rival;  // Another that is as good.
};

/// True of an override, and of overloads that differ only in precision.
bool haveSameParameters(const Callable& a, const Callable& b);
/// `candidates` are methods, in the order of precedence. Of those with the same parameters it takes the first.
Overload chooseOverload(std::span<const LookupResult> candidates, std::span<const Argument> arguments);

/// Such as "float Blend(float3, out int)".
std::string describe(const Callable& callable);
std::string describe(std::span<const Argument> arguments);

}  // namespace spvmix::frontend::sema
