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
    {.scalar = Scalar::Int, .name = "int", .bytes = 4, .rank = 3, .isInteger = true, .isSigned = true},
    {.scalar = Scalar::UInt, .name = "uint", .bytes = 4, .rank = 4, .isInteger = true},
    {.scalar = Scalar::Float, .name = "float", .bytes = 4, .rank = 8, .isFloat = true, .isSigned = true},
    {.scalar = Scalar::Double, .name = "double", .bytes = 8, .rank = 9, .isFloat = true, .isSigned = true},
    {.scalar = Scalar::Half, .name = "float16_t", .bytes = 2, .rank = 7, .isFloat = true, .isSigned = true},
    {.scalar = Scalar::Int16, .name = "int16_t", .bytes = 2, .rank = 1, .isInteger = true, .isSigned = true},
    {.scalar = Scalar::UInt16, .name = "uint16_t", .bytes = 2, .rank = 2, .isInteger = true},
    {.scalar = Scalar::Int64, .name = "int64_t", .bytes = 8, .rank = 5, .isInteger = true, .isSigned = true},
    {.scalar = Scalar::UInt64, .name = "uint64_t", .bytes = 8, .rank = 6, .isInteger = true},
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

/// The scalar of the same kind with another size. A bool counts as unsigned.
constexpr Scalar resized(Scalar scalar, uint32_t bytes) {
    const ScalarTraits& given = traitsOf(scalar);
    for (const ScalarTraits& other : kScalarTraits) {
        const bool isAlike = other.isFloat == given.isFloat && other.isSigned == given.isSigned;
        if (isAlike && other.bytes == bytes && other.scalar != Scalar::Bool) return other.scalar;
    }
    return scalar;
}

/// The bits of a lane that a scalar uses.
constexpr uint64_t laneMask(Scalar scalar) {
    return UINT64_MAX >> (64 - 8 * traitsOf(scalar).bytes);
}

/// An integer's lane as a signed number of its size.
constexpr int64_t signExtended(Scalar scalar, uint64_t lane) {
    const uint32_t unused = 64 - 8 * traitsOf(scalar).bytes;
    return static_cast<int64_t>(lane << unused) >> unused;
}

/// What a scalar takes part in arithmetic as. Unlike in C, a 16-bit integer stays one.
constexpr Scalar asNumber(Scalar scalar) {
    return scalar == Scalar::Bool ? Scalar::Int : scalar;
}

/// The type in which an operation on both is done.
constexpr Scalar promoted(Scalar a, Scalar b) {
    return traitsOf(a).rank < traitsOf(b).rank ? b : a;
}

}  // namespace spvmix::ir
