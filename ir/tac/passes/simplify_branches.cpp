// Follows which code can be reached. An `if` on a constant loses its markers, and a `switch` on one its other cases.
#include <algorithm>
#include <optional>

#include "ir/tac/passes/passes.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

class BranchSimplifier {
public:
    explicit BranchSimplifier(Function& function) : function_(function) {}

    bool run() {
        for (uint32_t i = 0; i < function_.code.size(); ++i) {
            Instruction& instruction = function_.code[i];
            if (dividesConstruct(instruction.op)) {
                divide(i);
            } else if (closesConstruct(instruction.op)) {
                close(instruction);
            } else if (opensConstruct(instruction.op)) {
                open(i);
            } else if (!isReachable_) {
                if (instruction.op != Op::Local) remove(instruction);
            } else if (isJump(instruction.op) || instruction.op == Op::While) {
                leave(instruction);
            }
        }
        if (hasChanged_) linkMarkers(function_);
        return hasChanged_;
    }

private:
    struct Construct {
        Op op = Op::Nop;
        bool isEntered = false;
        bool isDissolved = false;          // Its markers go.
        bool isLeft = false;               // Something other than its last instruction leads to its end.
        bool isContinued = false;          // By a `Continue`.
        bool hasOtherwise = false;         // An `Else` or a `Default` has been kept.
        std::optional<uint32_t> constant;  // The condition or selector.
        uint32_t chosenCase = kNone;
    };

    void remove(Instruction& instruction) {
        hasChanged_ = hasChanged_ || instruction.op != Op::Nop;
        instruction.op = Op::Nop;
    }

    std::optional<uint32_t> constantOf(const Instruction& instruction) const {
        const auto operands = function_.operandsOf(instruction);
        if (operands.empty() || !operands[0].isConstant()) return std::nullopt;
        return static_cast<uint32_t>(function_.constants[operands[0].index].lane(0));
    }

    uint32_t caseFor(uint32_t selector, uint32_t marker) const {
        uint32_t fallback = kNone;
        for (; function_.code[marker].op != Op::EndSwitch; marker = function_.code[marker].next) {
            const auto labels = function_.operandsOf(function_.code[marker]);
            if (std::find(labels.begin(), labels.end(), Operand::literal(selector)) != labels.end()) return marker;
            if (function_.code[marker].op == Op::Default) fallback = marker;
        }
        return fallback;
    }

    void open(uint32_t index) {
        Instruction& marker = function_.code[index];
        Construct construct{.op = marker.op, .isEntered = isReachable_, .constant = constantOf(marker)};
        construct.isDissolved = !isReachable_ || (marker.op == Op::If && construct.constant);
        if (marker.op == Op::If && construct.constant == 0U) isReachable_ = false;
        if (marker.op == Op::Switch) {
            isReachable_ = false;
            if (construct.constant) construct.chosenCase = caseFor(*construct.constant, marker.next);
        }
        if (construct.isDissolved) remove(marker);
        open_.push_back(construct);
    }

    void divide(uint32_t index) {
        Instruction& marker = function_.code[index];
        Construct& construct = open_.back();
        if (marker.op == Op::Else) {
            construct.isLeft = isReachable_;
            construct.hasOtherwise = true;
            isReachable_ = construct.isEntered && construct.constant != 1U;
        } else if (marker.op == Op::Continuing) {
            isReachable_ = isReachable_ || construct.isContinued;
        } else {
            isReachable_ =
                isReachable_ || (construct.isEntered && (!construct.constant || construct.chosenCase == index));
            if (!isReachable_) remove(marker);
            construct.hasOtherwise = construct.hasOtherwise || marker.op == Op::Default;
        }
        if (construct.isDissolved) remove(marker);
    }

    void close(Instruction& marker) {
        const Construct construct = open_.back();
        open_.pop_back();
        if (marker.op == Op::EndForeach) {
            isReachable_ = construct.isEntered;
        } else if (marker.op == Op::EndLoop) {
            if (!isReachable_ || constantOf(marker) == 1U) marker.operands.count = 0;
            isReachable_ = construct.isLeft || marker.operands.count != 0;
        } else {
            const bool isSurelyTaken = construct.isDissolved && construct.constant == 1U;
            const bool maySkip = construct.isEntered && !construct.hasOtherwise && !isSurelyTaken;
            isReachable_ = isReachable_ || construct.isLeft || maySkip;
        }
        marker.code = isReachable_ ? 0 : kNeverReached;
        if (construct.isDissolved) remove(marker);
    }

    Construct& innermost(Op first, Op second) {
        return *std::find_if(open_.rbegin(), open_.rend(),
                             [&](const Construct& c) { return c.op == first || c.op == second; });
    }

    void leave(Instruction& instruction) {
        if (instruction.op == Op::While) {
            const std::optional<uint32_t> condition = constantOf(instruction);
            if (condition == 1U) return remove(instruction);
            open_.back().isLeft = true;
            if (!condition) return;
            instruction.op = Op::Break;
            instruction.operands.count = 0;
        }
        if (instruction.op == Op::Break) innermost(Op::Loop, Op::Switch).isLeft = true;
        if (instruction.op == Op::Continue) innermost(Op::Loop, Op::Loop).isContinued = true;
        isReachable_ = false;
    }

    Function& function_;
    std::vector<Construct> open_;
    bool isReachable_ = true;
    bool hasChanged_ = false;
};

}  // namespace

bool simplifyBranches(Function& function) {
    return BranchSimplifier(function).run();
}

}  // namespace spvmix::ir::tac
