// What each scalar type is. Nothing may be inferred from the order of `Scalar`, whose numbers are stored in files.
#pragma once

#include <spvmix/reflection.h>

#include <array>
#include <string_view>

namespace spvmix::ir {

struct ScalarTraits {
    Scalar scalar;
    std::string_view name;
    uint32_t bytes;  // In a buffer.
    uint32_t rank;   // Two operands are promoted to the one that ranks higher.
    bool isInteger = false;
    bool isFloat = false;
    bool isSigned = false;
};

/// By `Scalar`.
inline constexpr auto kScalarTraits = std::to_array<ScalarTraits>({
    {.scalar = Scalar::Bool, .name = "bool", .bytes = 4, .rank = 0},
    {.scalar = Scalar::Int, .name = "int", .bytes = 4, .rank = 1, .isInteger = true, .isSigned = true},
    {.scalar = Scalar::UInt, .name = "uint", .bytes = 4, .rank = 2, .isInteger = true},
    {.scalar = Scalar::Float, .name = "float", .bytes = 4, .rank = 3, .isFloat = true, .isSigned = true},
    {.scalar = Scalar::Double, .name = "double", .bytes = 8, .rank = 4, .isFloat = true, .isSigned = true},
});

constexpr const ScalarTraits& traitsOf(Scalar scalar) {
    return kScalarTraits[static_cast<size_t>(scalar)];
}

static_assert([] {
    for (const ScalarTraits& traits : kScalarTraits) {
        if (traitsOf(traits.scalar).scalar != traits.scalar) return false;
    }
    return true;
}());

/// The type in which an operation on both is done.
constexpr Scalar promoted(Scalar a, Scalar b) {
    return traitsOf(a).rank < traitsOf(b).rank ? b : a;
}

}  // namespace spvmix::ir
