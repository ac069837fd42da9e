// Evaluates operations on constants. What SPIR-V leaves undefined, such as an integer division by zero or a shift by
// 32, is left for the device.
#pragma once

#include <optional>

#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// Evaluates an operation at compile time. Returns nothing unless every operand is a constant or a literal and the
/// operation is one that folds.
std::optional<Constant> fold(const Function& function, Op op, uint32_t code, const Type& type,
                             std::span<const Operand> operands);

/// One operation whose operands are known, with helpers for folding it.
struct Folding {
    const Function& function;
    uint32_t code;
    const Type& type;
    std::span<const Operand> operands;

    const Constant& operator[](size_t operand) const { return function.constants[operands[operand].index]; }
    /// A scalar stands for every lane.
    uint64_t bits(size_t operand, size_t lane) const {
        const Constant& value = (*this)[operand];
        return value.lane(value.type.is(TypeKind::Scalar) ? 0 : lane);
    }
    double number(size_t operand, size_t lane) const {
        return laneToNumber((*this)[operand].type.scalarKind(), bits(operand, lane));
    }
    /// Rounds to the result's precision. Rounding a double's sum, product, quotient or root gives exactly the float's.
    double rounded(double number) const { return laneToNumber(type.scalarKind(), laneOf(number)); }
    uint64_t laneOf(double number) const { return numberToLane(type.scalarKind(), number); }

    /// The result whose lanes `evaluate` gives, unless it gives nothing for one.
    template <class Evaluate>
    std::optional<Constant> perLane(Evaluate evaluate) const {
        std::vector<uint64_t> lanes(type.scalarCount());
        for (size_t i = 0; i < lanes.size(); ++i) {
            const std::optional<uint64_t> lane = evaluate(i);
            if (!lane) return std::nullopt;
            lanes[i] = *lane;
        }
        return Constant::fromLanes(type, std::move(lanes));
    }

    /// The sum of `count` products, whose factors lie `step` lanes apart in each operand.
    double dot(size_t a, size_t firstA, size_t stepA, size_t b, size_t firstB, size_t count) const;
};

std::optional<Constant> foldGlsl(const Folding& folding);

}  // namespace spvmix::ir::tac
