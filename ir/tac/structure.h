// Finding one's way in a flat list of instructions.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

constexpr bool opensConstruct(Op op) {
    return op == Op::If || op == Op::Loop || op == Op::Switch || op == Op::Foreach;
}
constexpr bool dividesConstruct(Op op) {
    return op == Op::Else || op == Op::Continuing || op == Op::Case || op == Op::Default;
}
constexpr bool closesConstruct(Op op) {
    return op == Op::EndIf || op == Op::EndLoop || op == Op::EndSwitch || op == Op::EndForeach;
}
constexpr bool isJump(Op op) {
    return op >= Op::Break && op <= Op::Return;
}
/// A marker, a jump, a `While` or a `Discard`.
constexpr bool isControl(Op op) {
    return op >= Op::If && op <= Op::Discard;
}

/// Sets `Instruction::next`.
void linkMarkers(Function& function);

/// The last marker of the construct that `marker` belongs to.
inline uint32_t endOf(std::span<const Instruction> code, uint32_t marker) {
    while (!closesConstruct(code[marker].op)) marker = code[marker].next;
    return marker;
}

/// The `Local` that an operand points to or into, or none.
inline uint32_t localOf(std::span<const Instruction> code, std::span<const Operand> operands, Operand pointer) {
    while (pointer.isValue() && code[pointer.index].storage == Storage::Function) {
        const Instruction& instruction = code[pointer.index];
        if (instruction.op == Op::Local) return pointer.index;
        if (instruction.op != Op::Core) break;
        pointer = operands[instruction.operands.first];
    }
    return kNone;
}

/// A scope is the code between two markers, with the scopes inside it. While one is open, whatever was done directly
/// in it has been done on every path to the current instruction.
class Scopes {
public:
    void pass(Op op) {
        if (dividesConstruct(op) || closesConstruct(op)) {
            scopes_[current_].isOpen = false;
            current_ = scopes_[current_].parent;
        }
        if (dividesConstruct(op) || opensConstruct(op)) {
            scopes_.push_back({current_, true});
            current_ = static_cast<uint32_t>(scopes_.size() - 1);
        }
    }
    /// 0 outside every construct.
    uint32_t current() const { return current_; }
    bool isOpen(uint32_t scope) const { return scope != kNone && scopes_[scope].isOpen; }

private:
    struct Scope {
        uint32_t parent;
        bool isOpen;
    };

    std::vector<Scope> scopes_{{0, true}};
    uint32_t current_ = 0;
};

}  // namespace spvmix::ir::tac
