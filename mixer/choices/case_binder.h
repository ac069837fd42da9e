// mixer/bind/bind_symbols.cpp for many selections at once. A function is bound once, for its context: all the
// selections that have it. It gets copies for narrower contexts only where SPIR-V leaves no other way: if a variable or
// slot that it names differs among them, or if calls of different selections would join up to a cycle.
#pragma once

#include <optional>

#include "mixer/choices/dispatch_cases.h"

namespace spvmix::mixer {

class CaseBinder {
public:
    explicit CaseBinder(Link& link) : link_(link), choices_(*link.choices) {}

    /// Binds a call from outside any function, and the initialisers that it needs.
    BoundCall bindOutermost(const std::vector<Case<Callee>>& cases);
    void bindInitialiser(LinkedVariable& variable);

private:
    /// A function, with the arguments that are bound at link time.
    struct Wanted {
        ChoiceEntry* entry = nullptr;
        uint32_t index = 0;
        std::span<LinkedVariable* const> buffers;
        const CompiledMixin* block = nullptr;

        ir::Hash key() const;
    };

    struct Copy : BoundCall {
        bool isOpen = true;
    };

    /// A function that is being bound.
    struct Attempt {
        const Wanted& wanted;
        ChoiceFunction& function;
        Condition faults;
        Condition split;  // If set, the attempt is given up: these selections need a copy of their own.
    };

    /// The copy of a region that is being bound.
    struct Frame {
        Attempt& attempt;
        const ir::Region& region;
        Condition when;
        const Frame* outer = nullptr;
        Node** element = nullptr;
        uint32_t depth = 0;
        Target* targets = nullptr;

        const ir::Symbol& symbol(uint32_t index) const { return attempt.function.code->symbols[index]; }
        Target targetOf(uint32_t index) const { return targets[index - region.symbols.first]; }
        ChoiceEntry& entry() const { return *attempt.wanted.entry; }
    };

    struct Elements {
        Node** first = nullptr;
        size_t count = 0;

        bool operator==(const Elements&) const = default;
    };

    void bindPendingInitialisers();
    BoundCall bindCallee(const Wanted& wanted, Condition context, Condition when);
    BoundCall bindCopy(const Wanted& wanted, Condition context);
    BoundCall bindBody(const Wanted& wanted, Condition context);
    BoundCall bindMethods(const std::vector<Case<Callee>>& cases, Wanted wanted);
    bool bindRegion(Frame frame, BoundRegion& bound);
    bool bindCall(const Frame& frame, const ir::Symbol& call, Target& target);
    bool bindData(const Frame& frame, const ir::Symbol& symbol, Target& target);
    bool unroll(const Frame& frame, uint32_t region, BoundRegion& bound);

    template <class Ask>
    auto findOnly(const Frame& frame, const Ask& ask);
    std::optional<Elements> slotOf(const Frame& frame, const ir::Symbol& symbol, Assumption& assumption);
    ChoiceNode* nodeOf(const Frame& frame, const ir::Symbol& symbol, Assumption& assumption);
    LinkedVariable* variableOf(const Frame& frame, const ir::Symbol& symbol, Assumption& assumption);
    bool charge(uint64_t words);

    Link& link_;
    Choices& choices_;
    std::unordered_map<ir::Hash, Copy> copies_;
    std::vector<LinkedVariable*> uninitialised_;
    uint64_t codeWords_ = 0;
    uint32_t depth_ = 0;
    /// Below a call that closed a cycle, each context is just the selections that make the call. Contexts then only
    /// shrink, and a cycle that stays is real recursion.
    bool isNarrowing_ = false;
};

}  // namespace spvmix::mixer
