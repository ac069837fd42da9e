#include "frontend/dialects/sksl/cost_limits.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <spirv/unified1/spirv.hpp>

#include "frontend/dialects/sksl/codes.h"

namespace spvmix::frontend::sksl {
namespace {

bool goesOn(const CountedLoop& loop, double index) {
    switch (loop.comparison) {
        case ast::Op::Less: return index < loop.bound;
        case ast::Op::LessEqual: return index <= loop.bound;
        case ast::Op::Greater: return index > loop.bound;
        case ast::Op::GreaterEqual: return index >= loop.bound;
        case ast::Op::Equal: return index == loop.bound;
        default: return index != loop.bound;
    }
}

struct Work {
    uint64_t passes = 0;
    uint64_t operations = 0;
    uint64_t inlined = 0;
    uint32_t depth = 0;  // Of its calls.
    uint64_t loopDepth = 0;
};

/// Adds up the cost of a program. Both sides of a branch count, as a device that runs many pixels in step may well take
/// both.
class WorkChecker {
public:
    WorkChecker(const std::deque<Routine>& routines, sema::ShaderContext& scope)
        : routines_(routines), scope_(scope), work_(routines.size()) {}

    void run() {
        for (uint32_t i = 0; i < routines_.size() && !hasFailed_; ++i) {
            isReached_ = i == 0;
            if (!work_[i]) measure(i);
        }
    }

    /// Counts the operations for one pixel. Returns nothing after an error.
    std::optional<uint64_t> operations() const {
        return hasFailed_ ? std::nullopt : std::optional(work_[0]->operations);
    }

private:
    /// About the longest of the built-in base's methods.
    static constexpr uint64_t kBaseCallOperations = 100;

    void fail(std::string_view code, ir::Location location, std::string message) {
        if (!std::exchange(hasFailed_, true)) scope_.error(code, location, std::move(message));
    }

    void measure(uint32_t index) {
        const Routine& routine = routines_[index];
        path_.push_back(index);
        Work total;
        std::vector<uint64_t> repeats{1};
        size_t loop = 0;
        for (const ir::tac::Instruction& instruction : routine.function.code) {
            const Work own = workOf(routine.function, instruction);
            if (hasFailed_) return;
            total.passes += repeats.back() * own.passes;
            total.operations += repeats.back() * own.operations;
            total.inlined += own.inlined;
            total.depth = std::max(total.depth, own.depth);
            if (instruction.op == ir::tac::Op::Loop) {
                const uint64_t passes = routine.passes[loop++];
                total.passes += repeats.back() * (passes + 1);
                repeats.push_back(repeats.back() * passes);
            }
            total.loopDepth = std::max<uint64_t>(total.loopDepth, repeats.size() - 1 + own.loopDepth);
            if (instruction.op == ir::tac::Op::EndLoop) repeats.pop_back();
            if (isReached_) checkLimits(total, instruction.location);
        }
        path_.pop_back();
        work_[index] = total;
    }

    Work workOf(const ir::tac::Function& function, const ir::tac::Instruction& instruction) {
        const std::span<const ir::tac::Operand> operands = function.operandsOf(instruction);
        if (instruction.op != ir::tac::Op::Call) {
            const ir::Type& type = instruction.isCore(spv::OpStore) ? function.typeOf(operands[1]) : instruction.type;
            const uint64_t size = instruction.isCore(spv::OpAccessChain) ? 1 : 1 + type.scalarCount() / 16;
            return {.operations = size, .inlined = size};
        }
        const ir::Symbol& callee = function.symbols[operands[0].index];
        if (callee.kind != ir::SymbolKind::DirectCall)
            return {.operations = kBaseCallOperations, .inlined = kBaseCallOperations};

        if (std::find(path_.begin(), path_.end(), callee.index) != path_.end()) {
            fail(sksl_codes::kRecursiveFunction, instruction.location,
                 fmt::format("this call of '{}' is recursive, and SkSL allows no recursion", callee.name));
        } else if (!work_[callee.index] && path_.size() <= kMaxCallDepth) {
            measure(callee.index);
        }
        Work work = work_[callee.index].value_or(Work());
        if (path_.size() + work.depth > kMaxCallDepth) {
            fail(sksl_codes::kTooMuchWork, instruction.location,
                 fmt::format("calls nest more than {} deep", kMaxCallDepth));
        }
        ++work.depth;
        ++work.operations;
        ++work.inlined;
        return work;
    }

    void checkLimits(const Work& work, ir::Location location) {
        const auto check = [&](uint64_t amount, uint64_t limit, std::string_view what) {
            if (amount <= limit) return;
            fail(sksl_codes::kTooMuchWork, location,
                 fmt::format("the program is too large: it comes to more than {} {}", limit, what));
        };
        check(work.passes, kMaxPasses, "passes of loops for one pixel");
        check(work.loopDepth, kMaxLoopDepth, "loops inside each other");
        check(work.operations, kMaxOperations, "operations for one pixel, with its loops and calls");
        check(work.inlined, kMaxInlinedOperations, "operations once its calls are inlined");
    }

    const std::deque<Routine>& routines_;
    sema::ShaderContext& scope_;
    std::vector<std::optional<Work>> work_;
    std::vector<uint32_t> path_;
    bool isReached_ = false;
    bool hasFailed_ = false;
};

}  // namespace

std::optional<uint32_t> countPasses(const CountedLoop& loop) {
    const Scalar scalar = loop.type.scalarKind();
    uint32_t passes = 0;
    for (double index = loop.first; goesOn(loop, index); ++passes) {
        if (passes == kMaxPasses) return std::nullopt;
        if (scalar == Scalar::Float) {
            // However a device rounds, and whether or not it flushes denormals, the index must move.
            const auto now = static_cast<float>(index);
            const auto step = static_cast<float>(loop.step);
            if (!std::isnormal(step) || now + step / 2 == now) return std::nullopt;
            index = now + step;
        } else {
            index += loop.step;
            if (ir::laneToNumber(scalar, ir::numberToLane(scalar, index)) != index) return std::nullopt;
        }
    }
    return passes;
}

std::optional<uint64_t> checkWork(const std::deque<Routine>& routines, sema::ShaderContext& scope) {
    WorkChecker checker(routines, scope);
    checker.run();
    return checker.operations();
}

// A loop that can end early stays one. Unrolled, a device that runs pixels in step may go through every pass; and a
// driver works out when `sum += 0.1; if (sum > 1) break;` ends by multiplying, which rounds differently.
void hintUnrolling(ir::tac::Function& function, bool isSmall) {
    using ir::tac::Op;
    std::vector<ir::tac::Instruction*> open;
    for (ir::tac::Instruction& instruction : function.code) {
        if (instruction.op == Op::Loop) open.push_back(&instruction);
        if (instruction.op == Op::Loop && instruction.hints == 0 && isSmall) instruction.hints = ir::tac::kUnroll;
        if (instruction.op == Op::EndLoop) open.pop_back();
        if (instruction.op == Op::Break && !open.empty()) open.back()->hints = ir::tac::kDontUnroll;
        if (instruction.op != Op::Return) continue;
        for (ir::tac::Instruction* loop : open) loop->hints = ir::tac::kDontUnroll;
    }
}

}  // namespace spvmix::frontend::sksl
