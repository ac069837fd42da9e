// The one table of HLSL's type names, for the parser, the checker, effects and generic arguments.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/types/type.h"

namespace spvmix::ir {

struct ScalarName {
    std::string_view name;
    std::optional<Scalar> scalar;  // Nothing for a name that HLSL has and spvmix does not compile, such as `long`.
    Precision precision = Precision::Full;
};

/// A name such as `float`, `half3` or `int2x4`, taken apart.
struct NumericName {
    const ScalarName* stem = nullptr;
    uint32_t rows = 1;
    uint32_t columns = 1;
    bool isMatrix = false;
};

std::optional<NumericName> splitNumericName(std::string_view name);

/// The scalar, vector or matrix type of that name. A matrix of one element is a scalar.
std::optional<Type> numericTypeNamed(std::string_view name);

/// What a name such as `Texture2D` or `RWStructuredBuffer` says about a resource.
std::optional<ResourceTraits> resourceNamed(std::string_view name);
/// Whether the resource's type names its element in angle brackets.
bool takesElement(const ResourceTraits& traits);

/// Whether a built-in type of that name takes arguments in angle brackets.
bool takesTypeArguments(std::string_view name);

/// Appends the names of the scalars that spvmix compiles, and of the resources.
void collectTypeNames(std::vector<std::string_view>& names);

}  // namespace spvmix::ir
