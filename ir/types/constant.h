#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/types/type.h"

namespace spvmix::ir {

/// A value known at compile time.
struct Constant {
    Type type;
    /// The bits of each scalar in source order, matrices row by row; those narrower than 64 are zero-extended, and
    /// a bool is 0 or 1. Empty if all are zero, which is also the only constant of a `Streams` type.
    std::vector<uint64_t> lanes;

    /// Keeps the rule that zeros are not stored.
    static Constant fromLanes(Type type, std::vector<uint64_t> lanes);
    /// Every scalar of a numeric type set to `value`, converted as HLSL would.
    static Constant splat(const Type& type, double value);

    uint64_t lane(size_t index) const { return lanes.empty() ? 0 : lanes[index]; }
    /// Every scalar as a number, also for arrays and structs.
    std::vector<double> numbers() const;
    /// Extracts one component, row, element or field.
    Constant part(uint32_t index) const;

    /// Spells the constant in its shortest form: `2`, `true`, `float2(1, 0.5)`.
    std::string text() const;
    bool operator==(const Constant&) const = default;
};

/// The number that a lane holds, and the lane nearest to a number. An integer out of range saturates.
double laneToNumber(Scalar scalar, uint64_t lane);
uint64_t numberToLane(Scalar scalar, double number);
/// Converts a scalar as an HLSL cast does. Between integers the low bits stay.
uint64_t convertLane(Scalar from, Scalar to, uint64_t lane);

/// Hashes a constant, to identify it in a module. `lanes` may be empty or all zero to the same effect.
Hash hashConstant(const Type& type, std::span<const uint64_t> lanes);

}  // namespace spvmix::ir
