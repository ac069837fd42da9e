// Estimates what `[unroll]` makes of a function. Only a counter that runs between constants gives a number of rounds.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/codes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

constexpr uint32_t kMaxUnrolledInstructions = 200'000;

class UnrollEstimator {
public:
    explicit UnrollEstimator(Function& function) : function_(function) {}

    void run() {
        for (const Instruction& instruction : function_.code) {
            if (instruction.op == Op::Nop) continue;
            if (!loops_.empty()) ++loops_.back().size;
            if (instruction.op == Op::Loop) loops_.push_back({&instruction});
            if (instruction.isCore(spv::OpStore)) noteStore(function_.operandsOf(instruction));
            if (instruction.op == Op::While || (instruction.op == Op::EndLoop && instruction.operands.count != 0))
                noteCondition(function_.operandsOf(instruction)[0]);
            if (instruction.op == Op::EndLoop && !closeLoop()) return;
        }
    }

private:
    struct Counter {
        std::optional<double> start = 0;  // A store of the zero that a local starts with has been removed.
        double step = 0;
    };

    struct OpenLoop {
        const Instruction* marker = nullptr;
        double size = 0;
        uint32_t counter = kNone;
        double limit = 0;
    };

    /// An operation on a counter and a constant, in either order.
    struct CounterOperation {
        uint32_t code = spv::OpNop;
        uint32_t counter = kNone;
        double constant = 0;
    };

    std::optional<double> numberOf(Operand operand) const {
        if (!operand.isConstant() || !function_.typeOf(operand).is(TypeKind::Scalar)) return std::nullopt;
        return function_.constants[operand.index].numbers()[0];
    }

    /// The local that the value was loaded from or has been stored in, or none.
    uint32_t counterOf(Operand value) const {
        if (!value.isValue()) return kNone;
        const Instruction& source = function_.code[value.index];
        if (source.isCore(spv::OpLoad) && function_.operandsOf(source)[0].isValue())
            return function_.operandsOf(source)[0].index;
        const auto stepped = steppedValues_.find(value.index);
        return stepped == steppedValues_.end() ? kNone : stepped->second;
    }

    CounterOperation operationOf(Operand value) const {
        if (!value.isValue()) return {};
        const Instruction& source = function_.code[value.index];
        const auto operands = function_.operandsOf(source);
        for (size_t side = 0; side < 2 && source.op == Op::Core && operands.size() == 2; ++side)
            if (const std::optional<double> constant = numberOf(operands[side]))
                return {source.code, counterOf(operands[1 - side]), *constant};
        return {};
    }

    void noteStore(std::span<const Operand> operands) {
        if (!operands[0].isValue()) return;
        const uint32_t local = operands[0].index;
        const CounterOperation change = operationOf(operands[1]);
        if (change.counter == local && change.code >= spv::OpIAdd && change.code <= spv::OpFSub) {
            counters_[local].step = std::abs(change.constant);
            steppedValues_[operands[1].index] = local;
        } else {
            counters_[local] = {numberOf(operands[1])};
        }
    }

    void noteCondition(Operand condition) {
        const CounterOperation comparison = operationOf(condition);
        loops_.back().counter = comparison.counter;
        loops_.back().limit = comparison.constant;
    }

    double roundsOf(const OpenLoop& loop) const {
        const auto found = counters_.find(loop.counter);
        if ((loop.marker->hints & kUnroll) == 0 || found == counters_.end()) return 1;
        const Counter& counter = found->second;
        return counter.start && counter.step != 0 ? std::max(1.0, std::abs(loop.limit - *counter.start) / counter.step)
                                                  : 1;
    }

    /// Returns false after adding a fault.
    bool closeLoop() {
        const OpenLoop loop = loops_.back();
        loops_.pop_back();
        const double rounds = roundsOf(loop);
        if (!loops_.empty()) loops_.back().size += loop.size * rounds;
        if (rounds == 1 || loop.size * rounds <= kMaxUnrolledInstructions) return true;
        function_.faults.push_back(
            {std::string(codes::kUnrollLimit),
             fmt::format("unrolling this loop {:.0f} times gives more than {} instructions; remove '[unroll]'", rounds,
                         kMaxUnrolledInstructions),
             loop.marker->location});
        return false;
    }

    Function& function_;
    std::vector<OpenLoop> loops_;
    std::unordered_map<uint32_t, Counter> counters_;        // By local.
    std::unordered_map<uint32_t, uint32_t> steppedValues_;  // From a counter's next value to the counter.
};

}  // namespace

void limitUnrolling(Function& function) {
    const auto isUnrolled = [](const Instruction& each) { return each.op == Op::Loop && (each.hints & kUnroll) != 0; };
    if (std::any_of(function.code.begin(), function.code.end(), isUnrolled)) UnrollEstimator(function).run();
}

}  // namespace spvmix::ir::tac
