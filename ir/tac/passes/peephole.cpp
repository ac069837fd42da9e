// Rewrites single operations by looking at what made their operands. Lowering takes vectors apart and puts them
// together freely; most of that goes here.
#include "ir/tac/passes/peephole.h"

#include <algorithm>

namespace spvmix::ir::tac {
namespace {

/// Keeps the work for one operation constant, however long a chain of inserts is.
constexpr int kMaxTraceLength = 16;

/// A component of a vector, or with no index a scalar.
struct Lane {
    Operand source;
    uint32_t index = kNone;

    bool isScalar() const { return index == kNone; }
};

class Peephole {
public:
    Peephole(const Function& function, Builder& builder, Operation& operation)
        : function_(function), builder_(builder), operation_(operation), operands_(operation.operands) {}

    std::optional<Operand> run() {
        switch (operation_.code) {
            case spv::OpCopyObject: return operands_[0];
            case spv::OpCompositeExtract: return extract();
            case spv::OpCompositeInsert:
            case spv::OpCompositeConstruct:
            case spv::OpVectorShuffle: return operation_.type.is(TypeKind::Vector) ? gather() : std::nullopt;
            case spv::OpVectorExtractDynamic: return extractDynamic();
            case spv::OpSelect: return select();
            case spv::OpLogicalAnd: return withoutIdentity(1, true, 0);
            case spv::OpLogicalOr: return withoutIdentity(0, true, 1);
            case spv::OpIAdd:
            case spv::OpBitwiseOr: return withoutIdentity(0, true);
            case spv::OpISub:
            case spv::OpFSub: return withoutIdentity(0, false);
            case spv::OpIMul: return withoutIdentity(1, true);
            case spv::OpFDiv:
            case spv::OpVectorTimesScalar: return withoutIdentity(1, false);
            case spv::OpFMul: return multiply();
            default: return std::nullopt;
        }
    }

private:
    /// The operands of the instruction that made `value`, if that is an `opcode`.
    std::span<const Operand> madeBy(Operand value, spv::Op opcode) const {
        if (!value.isValue() || !function_.code[value.index].isCore(opcode)) return {};
        return function_.operandsOf(function_.code[value.index]);
    }

    bool isVector(Operand value) const { return function_.typeOf(value).is(TypeKind::Vector); }
    uint32_t widthOf(Operand value) const { return function_.typeOf(value).columns(); }

    bool isSplatOf(Operand value, double number) const {
        if (!value.isConstant()) return false;
        const Constant& constant = function_.constants[value.index];
        const uint64_t lane = numberToLane(constant.type.scalarKind(), number);
        if (lane == 0) return constant.lanes.empty();
        return static_cast<uint64_t>(std::count(constant.lanes.begin(), constant.lanes.end(), lane)) ==
               constant.type.scalarCount();
    }

    /// Finds where an operation that builds a vector takes a component from.
    Lane laneOf(uint32_t opcode, std::span<const Operand> operands, uint32_t index) const {
        if (opcode == spv::OpCompositeInsert)
            return operands[2].index == index ? Lane{operands[0]} : Lane{operands[1], index};
        if (opcode == spv::OpVectorShuffle) {
            index = operands[2 + index].index;
            operands = operands.first(2);
        }
        for (; operands.size() > 1 && index >= widthOf(operands[0]); operands = operands.subspan(1))
            index -= widthOf(operands[0]);
        return {operands[0], isVector(operands[0]) ? index : kNone};
    }

    Lane trace(Lane lane) const {
        for (int i = 0; i < kMaxTraceLength && !lane.isScalar() && lane.source.isValue(); ++i) {
            const Instruction& maker = function_.code[lane.source.index];
            const bool buildsVector = maker.isCore(spv::OpVectorShuffle) || maker.isCore(spv::OpCompositeConstruct) ||
                                      maker.isCore(spv::OpCompositeInsert);
            if (!buildsVector || lane.index >= maker.type.count()) break;
            lane = laneOf(maker.code, function_.operandsOf(maker), lane.index);
        }
        return lane;
    }

    std::optional<Operand> extract() {
        for (int i = 0; i < kMaxTraceLength && operands_.size() > 1; ++i) {
            if (isVector(operands_[0])) {
                const Lane lane = trace({operands_[0], operands_[1].index});
                if (lane.isScalar()) return lane.source;
                operands_ = {lane.source, Operand::literal(lane.index)};
                return std::nullopt;
            }
            if (!stepIntoAggregate()) break;
        }
        return operands_.size() == 1 ? std::optional(operands_[0]) : std::nullopt;
    }

    bool stepIntoAggregate() {
        const auto parts = madeBy(operands_[0], spv::OpCompositeConstruct);
        const auto insert = madeBy(operands_[0], spv::OpCompositeInsert);
        if (operands_[1].index < parts.size()) {
            operands_[0] = parts[operands_[1].index];
        } else if (!insert.empty() && insert[2] != operands_[1]) {
            operands_[0] = insert[1];
            return true;
        } else if (insert.size() == 3) {
            operands_[0] = insert[0];
        } else {
            return false;
        }
        operands_.erase(operands_.begin() + 1);
        return true;
    }

    std::optional<Operand> extractDynamic() {
        if (!operands_[1].isConstant()) return std::nullopt;
        const uint64_t index = function_.constants[operands_[1].index].lane(0);
        if (index >= widthOf(operands_[0])) return std::nullopt;
        operation_.code = spv::OpCompositeExtract;
        operands_[1] = Operand::literal(static_cast<uint32_t>(index));
        return extract();
    }

    /// Builds a vector in one step from where its components really come from.
    std::optional<Operand> gather() {
        std::array<Lane, 4> storage;
        const auto lanes = std::span(storage).first(operation_.type.count());
        for (uint32_t i = 0; i < lanes.size(); ++i) lanes[i] = trace(laneOf(operation_.code, operands_, i));

        const bool isConstruct = operation_.code == spv::OpCompositeConstruct;
        const auto isPicked = [&](Operand part) {
            return !madeBy(part, spv::OpCompositeExtract).empty() || !madeBy(part, spv::OpVectorShuffle).empty();
        };
        const bool mayShuffle = !isConstruct || std::all_of(operands_.begin(), operands_.end(), isPicked);
        if (mayShuffle && makeShuffle(lanes)) return unshuffled();
        if (!isConstruct) makeConstruct(lanes);
        return std::nullopt;
    }

    bool makeShuffle(std::span<const Lane> lanes) {
        std::array<Operand, 6> shuffle;
        for (size_t i = 0; i < lanes.size(); ++i) {
            Lane lane = lanes[i];
            if (lane.isScalar()) {
                const auto picked = madeBy(lane.source, spv::OpCompositeExtract);
                if (picked.size() != 2 || !isVector(picked[0])) return false;
                lane = {picked[0], picked[1].index};
            }
            if (i == 0) shuffle[0] = lane.source;
            if (i == 0 || shuffle[1] == shuffle[0]) shuffle[1] = lane.source;
            if (lane.source != shuffle[0] && lane.source != shuffle[1]) return false;
            shuffle[2 + i] = Operand::literal(lane.index + (lane.source == shuffle[0] ? 0 : widthOf(shuffle[0])));
        }
        operation_.code = spv::OpVectorShuffle;
        operands_.assign(shuffle.begin(), shuffle.begin() + 2 + lanes.size());
        return true;
    }

    std::optional<Operand> unshuffled() const {
        for (uint32_t i = 2; i < operands_.size(); ++i) {
            if (operands_[i].index != i - 2) return std::nullopt;
        }
        return function_.typeOf(operands_[0]) == operation_.type ? std::optional(operands_[0]) : std::nullopt;
    }

    /// Rewrites the operation as a constructor, if its components are scalars, constants and whole vectors.
    void makeConstruct(std::span<const Lane> lanes) {
        std::array<Operand, 4> parts;
        size_t count = 0;
        for (size_t i = 0; i < lanes.size(); ++i) {
            Operand part = lanes[i].source;
            if (!lanes[i].isScalar() && part.isConstant()) {
                part = builder_.constant(function_.constants[part.index].part(lanes[i].index));
            } else if (!lanes[i].isScalar()) {
                for (uint32_t k = 0; k < widthOf(part); ++k) {
                    if (i + k >= lanes.size() || lanes[i + k].source != part || lanes[i + k].index != k) return;
                }
                i += widthOf(part) - 1;
            }
            parts[count++] = part;
        }
        operation_.code = spv::OpCompositeConstruct;
        operands_.assign(parts.begin(), parts.begin() + count);
    }

    std::optional<Operand> select() const {
        if (isSplatOf(operands_[0], 1) || operands_[1] == operands_[2]) return operands_[1];
        return isSplatOf(operands_[0], 0) ? std::optional(operands_[2]) : std::nullopt;
    }

    /// `absorber` is the operand that makes the other one irrelevant.
    std::optional<Operand> withoutIdentity(double identity, bool commutes, std::optional<double> absorber = {}) const {
        for (size_t side = commutes ? 0 : 1; side < 2; ++side) {
            const Operand other = operands_[1 - side];
            if (isSplatOf(operands_[side], identity) && function_.typeOf(other) == operation_.type) return other;
            if (absorber && isSplatOf(operands_[side], *absorber)) return operands_[side];
        }
        return std::nullopt;
    }

    std::optional<Operand> scalarOfSplat(Operand vector) {
        if (vector.isConstant()) {
            const Constant& constant = function_.constants[vector.index];
            if (std::adjacent_find(constant.lanes.begin(), constant.lanes.end(), std::not_equal_to()) !=
                constant.lanes.end())
                return std::nullopt;
            return builder_.constant(constant.part(0));
        }
        const auto parts = madeBy(vector, spv::OpCompositeConstruct);
        if (parts.empty() || std::count(parts.begin(), parts.end(), parts[0]) != widthOf(vector)) return std::nullopt;
        return parts[0];
    }

    std::optional<Operand> multiply() {
        if (const std::optional<Operand> same = withoutIdentity(1, true)) return same;
        for (size_t side = 0; side < 2 && operation_.type.is(TypeKind::Vector); ++side) {
            const std::optional<Operand> scalar = scalarOfSplat(operands_[1 - side]);
            if (!scalar) continue;
            operation_.code = spv::OpVectorTimesScalar;
            operands_ = {operands_[side], *scalar};
            break;
        }
        return std::nullopt;
    }

    const Function& function_;
    Builder& builder_;
    Operation& operation_;
    std::vector<Operand>& operands_;
};

}  // namespace

std::optional<Operand> simplify(const Function& function, Builder& builder, Operation& operation) {
    return Peephole(function, builder, operation).run();
}

}  // namespace spvmix::ir::tac
