// Writes the few functions that a link with choices adds, in the form that a fragment's functions have.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include "mixer/choices/choices.h"

namespace spvmix::mixer {

class FunctionWriter {
public:
    /// One word of an instruction.
    struct Word {
        enum class Kind : uint8_t { Literal, Local, Global, Symbol };

        Kind kind = Kind::Literal;
        uint32_t value = 0;
    };

    FunctionWriter(Choices& choices, std::string name, const ir::Type& functionType);

    Word constant(const ir::Constant& value);
    Word load(LinkedVariable& variable);
    void store(LinkedVariable& variable, Word value);
    Word call(ChoiceFunction& callee, std::span<const Word> arguments = {});
    /// Puts a call into the summary, but not into the code.
    void mention(ChoiceFunction& callee);
    /// Calls a function of this one's type with this one's arguments, and returns its result.
    void forwardTo(ChoiceFunction& callee);

    /// Evaluates a condition. Not for use between `beginIf` and `endIf`, as later code reuses the values.
    Word test(Condition condition);
    void beginIf(Condition condition);
    void endIf();
    void returnValue(Word value);

    /// Adds a `return` if the code still needs one.
    ChoiceFunction& finish();

private:
    Word newLocal() { return {Word::Kind::Local, code_.localCount++}; }
    Word global(ir::Global global);
    Word type(const ir::Type& type);
    Word symbol(ir::SymbolKind kind, Target target, bool isInCode = true);
    Word use(LinkedVariable& variable, ir::Access access);
    Word selectorValue(uint32_t selector);
    Word test(uint32_t id);
    void add(spv::Op opcode, std::initializer_list<Word> first, std::span<const Word> rest = {});
    Word compute(spv::Op opcode, const ir::Type& result, std::initializer_list<Word> first,
                 std::span<const Word> rest = {});

    Choices& choices_;
    ir::Function& code_;
    ChoiceFunction& function_;
    std::vector<Word> words_;
    std::vector<Word> parameters_;
    std::vector<Target> targets_;
    std::unordered_map<uint32_t, uint32_t> globalPlaces_;
    std::unordered_map<uint32_t, Word> selectorValues_;
    std::unordered_map<uint32_t, Word> bitValues_;  // By level.
    std::unordered_map<uint32_t, Word> testValues_;
    Word merge_;  // Of the open `if`, unless that holds always.
    bool hasReturned_ = false;
};

/// The type of a function, as SPIR-V has it.
const ir::Type& functionTypeOf(const LinkedFunction& function);

/// A function that calls whichever of `cases` holds. They exclude each other, and what it does otherwise is left open.
ChoiceFunction* makeDispatcher(Choices& choices, std::vector<Case<ChoiceFunction*>> cases);

/// A function that returns whether the condition holds.
ChoiceFunction* makeGuard(Choices& choices, Condition condition);

}  // namespace spvmix::mixer
