// A loop is unrolled by putting copies of its first rounds before it. Folding then shows whether it ends among them.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/codes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/passes/rewriter.h"
#include "ir/tac/structure.h"
#include "ir/types/sparse_opcodes.h"

namespace spvmix::ir::tac {
namespace {

constexpr uint32_t kRoundsPerPeel = 16;
constexpr uint32_t kMaxPeels = 20;
constexpr double kOffsetLimit = 8;

/// The `ConstOffset` of a sampling instruction.
std::optional<Operand> sampleOffsetOf(const Function& function, const Instruction& instruction) {
    const spv::Op opcode = withoutSparse(instruction.code);
    if (instruction.op != Op::Core || opcode < spv::OpImageSampleImplicitLod ||
        opcode > spv::OpImageSampleDrefExplicitLod)
        return std::nullopt;
    const auto operands = function.operandsOf(instruction);
    const auto mask = std::find_if(operands.begin(), operands.end(),
                                   [](Operand operand) { return operand.kind == OperandKind::Literal; });
    if (mask == operands.end() || (mask->index & spv::ImageOperandsConstOffsetMask) == 0) return std::nullopt;
    // A gradient has two operands.
    const int before = std::popcount(mask->index & (spv::ImageOperandsConstOffsetMask - 1U)) +
                       ((mask->index & spv::ImageOperandsGradMask) != 0 ? 1 : 0);
    return mask[1 + before];
}

bool hasVaryingOffset(const Function& function, const Instruction& instruction) {
    const std::optional<Operand> offset = sampleOffsetOf(function, instruction);
    return offset && !offset->isConstant();
}

class LoopPeeler {
public:
    explicit LoopPeeler(Function& function)
        : function_(function), old_(function), out_(function), values_(function.code.size()) {}

    /// False if no loop could be peeled, or the function has grown too large.
    bool run() {
        function_.code.clear();
        function_.operands.clear();
        // A table that is declared in a loop keeps its known content only if it starts before the loop.
        for (uint32_t i = 0; i < old_.code.size(); ++i)
            if (old_.code[i].op == Op::Parameter || old_.code[i].op == Op::Local)
                values_[i] = out_.copy(old_.code[i], old_.operandsOf(old_.code[i]));
        bool hasPeeled = false;
        for (uint32_t i = 0; i < old_.code.size(); ++i) {
            if (!isWorthPeeling(i)) {
                copy(i);
                continue;
            }
            const uint32_t end = endOf(old_.code, i);
            out_.beginBreakable();
            for (uint32_t round = 0; round < kRoundsPerPeel && !out_.isTooLarge(); ++round) copyRound(i, end);
            for (; i < end; ++i) copy(i);
            copy(end);
            out_.add(Op::EndSwitch);
            hasPeeled = true;
        }
        linkMarkers(function_);
        return hasPeeled && !out_.isTooLarge();
    }

private:
    /// What the jumps of a loop's body belong to, at one place in it.
    struct Nesting {
        uint32_t loops = 0;
        uint32_t switches = 0;

        void pass(Op op) {
            if (op == Op::Loop) ++loops;
            if (op == Op::EndLoop) --loops;
            if (op == Op::Switch) ++switches;
            if (op == Op::EndSwitch) --switches;
        }
    };

    /// The copy of a `foreach` would need a region of its own, and a `continue` in a `switch` would have to break
    /// twice.
    bool isWorthPeeling(uint32_t loop) const {
        if (old_.code[loop].op != Op::Loop || (old_.code[loop].hints & kUnroll) == 0) return false;
        bool hasOffset = false;
        Nesting nesting;
        for (uint32_t i = loop + 1, end = endOf(old_.code, loop); i < end; ++i) {
            const Op op = old_.code[i].op;
            if (op == Op::Foreach || (op == Op::Continue && nesting.loops == 0 && nesting.switches != 0)) return false;
            nesting.pass(op);
            hasOffset = hasOffset || hasVaryingOffset(old_, old_.code[i]);
        }
        return hasOffset;
    }

    Operand valueOf(Operand operand) const { return operand.isValue() ? values_[operand.index] : operand; }

    void copy(uint32_t index) {
        const Instruction& instruction = old_.code[index];
        if (instruction.op == Op::Nop || instruction.op == Op::Parameter || instruction.op == Op::Local) return;
        operands_.clear();
        for (const Operand operand : old_.operandsOf(instruction)) operands_.push_back(valueOf(operand));
        values_[index] = out_.copy(instruction, operands_);
    }

    void breakUnless(const Instruction& test) {
        out_.breakIf(out_.core(spv::OpLogicalNot, Type::scalar(Scalar::Bool), {valueOf(old_.operandsOf(test)[0])}));
    }

    void copyRound(uint32_t loop, uint32_t end) {
        const uint32_t continuing = old_.code[loop].next;
        uint32_t body = loop + 1;
        bool continues = false;
        Nesting nesting;
        for (uint32_t i = loop + 1; i < continuing; ++i) {
            nesting.pass(old_.code[i].op);
            if (nesting.loops == 0 && old_.code[i].op == Op::While) body = i + 1;
            continues = continues || (nesting.loops == 0 && old_.code[i].op == Op::Continue);
        }
        for (uint32_t i = loop + 1; i + 1 < body; ++i) copy(i);
        if (body != loop + 1) breakUnless(old_.code[body - 1]);
        if (continues) {
            copyContinuedBody(body, continuing);
        } else {
            for (uint32_t i = body; i < continuing; ++i) copy(i);
        }
        for (uint32_t i = continuing + 1; i < end; ++i) copy(i);
        if (old_.code[end].operands.count != 0) breakUnless(old_.code[end]);
    }

    /// `continue` leaves a construct around the body, so `break` leaves that first, and sets a flag.
    void copyContinuedBody(uint32_t first, uint32_t end) {
        const Operand hasLeft = out_.local(Type::scalar(Scalar::Bool));
        out_.store(hasLeft, out_.truth(false));
        out_.beginBreakable();
        Nesting nesting;
        for (uint32_t i = first; i < end; ++i) {
            const Op op = old_.code[i].op;
            nesting.pass(op);
            const bool isOwn = nesting.loops == 0 && nesting.switches == 0;
            if (isOwn && op == Op::Break) out_.store(hasLeft, out_.truth(true));
            if (isOwn && op == Op::Continue) {
                out_.add(Op::Break);
            } else {
                copy(i);
            }
        }
        out_.add(Op::EndSwitch);
        out_.breakIf(out_.load(hasLeft));
    }

    Function& function_;
    const Function old_;
    Rewriter out_;
    std::vector<Operand> values_;  // What each old instruction became, in the latest copy.
    std::vector<Operand> operands_;
};

}  // namespace

bool hasVaryingOffsets(const Function& function) {
    return std::any_of(function.code.begin(), function.code.end(),
                       [&](const Instruction& instruction) { return hasVaryingOffset(function, instruction); });
}

std::optional<DeferredError> settleOffsets(Function& function) {
    bool mayPeel = true;
    for (uint32_t peels = 0; mayPeel && peels < kMaxPeels && hasVaryingOffsets(function); ++peels) {
        mayPeel = LoopPeeler(function).run();
        foldFunction(function);
    }
    for (const Instruction& instruction : function.code) {
        if (!hasVaryingOffset(function, instruction)) continue;
        return DeferredError{std::string(codes::kInvalidOffset),
                             fmt::format("'{}' takes only an offset that is constant once '[unroll]' loops are "
                                         "unrolled and its shader's own calls are inlined",
                                         instruction.spelling),
                             instruction.location};
    }
    for (const Instruction& instruction : function.code) {
        const std::optional<Operand> offset = sampleOffsetOf(function, instruction);
        if (!offset) continue;
        for (const double texels : function.constants[offset->index].numbers()) {
            if (texels >= -kOffsetLimit && texels < kOffsetLimit) continue;
            return DeferredError{std::string(codes::kInvalidOffset),
                                 fmt::format("'{}' takes an offset from {} to {}, not {}", instruction.spelling,
                                             -kOffsetLimit, kOffsetLimit - 1, texels),
                                 instruction.location};
        }
    }
    return std::nullopt;
}

}  // namespace spvmix::ir::tac
