// Walks a function backwards, so that every use has been seen before its value and every read before its store.
#include "ir/tac/opcodes.h"
#include "ir/tac/passes/passes.h"
#include "ir/tac/structure.h"

namespace spvmix::ir::tac {
namespace {

class DeadValueRemover {
public:
    explicit DeadValueRemover(Function& function) : function_(function), states_(function.code.size()) {}

    /// Removes dead code once. Returns true if it removed a read from a loop, which may have been all that kept a
    /// store.
    bool run() {
        for (auto i = static_cast<uint32_t>(function_.code.size()); i-- > 0;) {
            Instruction& instruction = function_.code[i];
            if (instruction.op == Op::Nop) continue;
            if (isControl(instruction.op) ? keepsControl(i) : keepsValue(i)) {
                for (const Operand operand : function_.operandsOf(instruction)) {
                    if (operand.isValue()) states_[operand.index].isUsed = true;
                }
                if (instruction.op != Op::Local) following_.push_back(i);
            } else {
                if (repetitions_ > 0 && instruction.isCore(spv::OpLoad)) mayFindMore_ = true;
                instruction.op = Op::Nop;
            }
        }
        if (hasRemovedMarkers_) linkMarkers(function_);
        return mayFindMore_;
    }

private:
    struct State {
        bool isUsed = false;
        // Of a local.
        bool isRead = false;             // On some path from here.
        uint32_t overwrittenIn = kNone;  // The block in which a store to all of it comes before any read.
    };

    uint32_t localOf(Operand pointer) const { return tac::localOf(function_.code, function_.operands, pointer); }

    void markReads(const Instruction& instruction) {
        if (instruction.op == Op::Nop || instruction.isCore(spv::OpStore) || instruction.isCore(spv::OpAccessChain))
            return;
        for (const Operand operand : function_.operandsOf(instruction)) {
            const uint32_t local = localOf(operand);
            if (local != kNone) states_[local] = {.isUsed = states_[local].isUsed, .isRead = true};
        }
    }

    bool keepsValue(uint32_t index) {
        const Instruction& instruction = function_.code[index];
        if (instruction.isCore(spv::OpStore)) return keepsStore(function_.operandsOf(instruction)[0]);
        if (!states_[index].isUsed && traitsOf(instruction).purity != Purity::Effects) return false;
        markReads(instruction);
        return true;
    }

    bool keepsStore(Operand pointer) {
        const uint32_t local = localOf(pointer);
        if (local == kNone || function_.debugLocalOf(function_.code[local])) return true;
        State& state = states_[local];
        if (!state.isRead || state.overwrittenIn == block_) return false;
        if (pointer.index == local) {
            state.overwrittenIn = block_;
            state.isRead = depth_ > 0;
        }
        return true;
    }

    /// In a loop, a read can also follow a store that is written after it.
    void markReadsOfRepetition(uint32_t end) {
        uint32_t depth = 1;
        for (uint32_t i = end; depth > 0;) {
            const Instruction& instruction = function_.code[--i];
            if (closesConstruct(instruction.op)) ++depth;
            if (opensConstruct(instruction.op)) --depth;
            markReads(instruction);
        }
    }

    bool keepsControl(uint32_t index) {
        const Op op = function_.code[index].op;
        ++block_;
        if (closesConstruct(op)) ++depth_;
        if (opensConstruct(op)) --depth_;
        if ((op == Op::EndLoop || op == Op::EndForeach) && repetitions_++ == 0) markReadsOfRepetition(index);
        if (op == Op::Loop || op == Op::Foreach) --repetitions_;

        const bool mayGo = op == Op::Else || (opensConstruct(op) && op != Op::Loop);
        if (!mayGo || !closesConstruct(function_.code[following_.back()].op)) return true;
        hasRemovedMarkers_ = true;
        if (op != Op::Else) {
            function_.code[following_.back()].op = Op::Nop;
            following_.pop_back();
        }
        return false;
    }

    Function& function_;
    std::vector<State> states_;
    std::vector<uint32_t> following_;  // The instructions kept so far, but for locals; the nearest is last.
    uint32_t block_ = 0;
    uint32_t depth_ = 0;
    uint32_t repetitions_ = 0;  // How many loops and `foreach` bodies enclose this place.
    bool hasRemovedMarkers_ = false;
    bool mayFindMore_ = false;
};

}  // namespace

void removeDeadValues(Function& function) {
    if (DeadValueRemover(function).run()) DeadValueRemover(function).run();
}

}  // namespace spvmix::ir::tac
