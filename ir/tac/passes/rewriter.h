// What the passes that copy code share.
#pragma once

#include <span>
#include <vector>

#include "ir/tac/builder.h"
#include "ir/types/handles.h"

namespace spvmix::ir::tac {

/// No pass lets a function grow past this.
inline constexpr size_t kMaxExpandedInstructions = 200'000;

class Rewriter : public Builder {
public:
    explicit Rewriter(Function& function) : Builder(function), out_(function) {}

    /// Adds an instruction like `model`, with other operands.
    Operand copy(const Instruction& model, std::span<const Operand> operands) {
        setLocation(model.location);
        setSpelling(model.spelling);
        // An image keeps its own format, whatever the code that loads it has declared.
        const bool loadsImage = model.isCore(spv::OpLoad) && isStorageImage(model.type);
        const Operand result = add(model.op, loadsImage ? Type(typeOf(operands[0])) : model.type,
                                   Operands(operands.data(), operands.size()), model.code);
        out_.code.back().storage = model.storage;
        out_.code.back().hints = model.hints;
        return result;
    }

    Operand word(uint32_t value) { return constant(Constant::fromLanes(Type::scalar(Scalar::UInt), {value})); }
    Operand truth(bool value) { return constant(Constant::splat(Type::scalar(Scalar::Bool), value ? 1 : 0)); }
    Operand load(Operand pointer) { return core(spv::OpLoad, Type(typeOf(pointer)), {pointer}); }
    void store(Operand pointer, Operand value) { core(spv::OpStore, {}, {pointer, value}); }

    /// Starts code that runs once, and that a `Break` leaves. `EndSwitch` ends it.
    void beginBreakable() {
        add(Op::Switch, {}, {word(0)});
        add(Op::Default);
    }

    void breakIf(Operand condition) {
        add(Op::If, {}, {condition});
        add(Op::Break);
        add(Op::EndIf);
    }

    bool isTooLarge() const { return out_.code.size() > kMaxExpandedInstructions; }

private:
    Function& out_;
};

}  // namespace spvmix::ir::tac
