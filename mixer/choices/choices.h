// The link of a composition that has choices. It follows the rules of an ordinary link, but where that has a yes or no,
// this has the set of selections for which the answer is yes. Its results are ordinary entries and functions, some of
// them generated, so the passes that pack parameters and emit code know nothing of choices.
//
// A selection whose own composition does not link is a fault. What the program does for it is left open.
#pragma once

#include <spvmix/choices.h>

#include <deque>
#include <unordered_map>

#include "mixer/choices/cases.h"
#include "mixer/state/link.h"

namespace spvmix::mixer {

/// One mixin in one node, for all the selections that have it there.
struct ChoiceEntry : NodeMixin {
    Condition stageMembers;  // Of a clone: its methods.
    Condition ownMembers;
    Condition placed;
    std::vector<Case<uint32_t>> positions;  // Among the `placings` of its node.

    Condition when(bool isStageMember) const { return isStageMember ? stageMembers : ownMembers; }
    Condition when(const ir::Method& method) const { return has(method) ? when(method.isStage) : kNever; }
};

/// One method at one of its entry's positions.
struct PlacedMethod {
    const Override* method = nullptr;
    ir::Hash owner = 0;
    uint32_t position = 0;
    Condition when;
    Condition context;  // `when`, with that of the other positions from which `base` looks back at the same methods.
};

/// All that any selection has at one path.
struct ChoiceNode : Node {
    std::vector<Case<const Composition*>> parts;          // Those given for it, each followed by its alternatives.
    std::vector<Case<const Composition::Mixin*>> listed;  // The mixins of those, in order.
    std::vector<Case<ir::MacroSet>> macroSets;
    Condition isGiven;
    Condition exists = kAlways;  // Only an element of an array can be missing.

    std::vector<Case<ChoiceEntry*>> placings;  // In order. An entry whose place differs among selections has several.
    std::unordered_map<ir::Hash, ChoiceEntry*> byClass;
    std::unordered_map<ir::Hash, std::vector<PlacedMethod>> methods;  // By signature.
    bool hasMethods = false;
};

/// A `foreach` whose elements may be missing.
struct ChoiceLoop : Unrolled {
    std::vector<Condition> conditions;  // Parallel to `copies`.
};

/// A function of a fragment, bound for some of the selections, or a generated one.
struct ChoiceFunction : LinkedFunction {
    ir::Hash original = 0;  // Equal for all that are one function in an ordinary link.
    /// Of a dispatcher: it calls the first whose condition holds. The last holds always.
    std::vector<Case<ChoiceFunction*>> cases;
    std::vector<Target> targets;  // Of a generated function's body.
};

/// A function, and the selections for which it cannot be linked. Null if that is all of those that call it.
struct BoundCall {
    ChoiceFunction* function = nullptr;
    Condition faults;
};

struct LinkedSelector : Selector {
    std::vector<Case<const Composition*>> picked;  // By value: the alternative, if it has mixins, and where it is used.
    Composition::Origin origin;
    LinkedVariable* variable = nullptr;

    bool isComputed() const { return !from.empty() && from != Choice::kFromConstant; }
};

/// What one stage does with a stream: see `StreamFlag`.
struct StreamUse {
    Condition read, written, readAsOutput, replaced, mayReadOld, needed, input, output;
};

/// Something that a pipeline can have only one way, and that these selections would have another way.
struct Conflict {
    Site site;
    std::string message;
    Condition when;
};

struct Choices {
    explicit Choices(Link& link) : composition(nameChoices(link.composition)), conditions(link.stack) {}

    Composition composition;
    Conditions conditions;
    std::vector<LinkedSelector> selectors;
    Condition faults;
    std::vector<Conflict> conflicts;

    std::deque<ChoiceNode> nodes;
    std::deque<ChoiceEntry> entries;
    std::vector<Case<ChoiceEntry*>> merged;  // The merged order.

    ir::Fragment fragment;  // Holds the selectors, and the types and constants of generated code.
    ChoiceEntry* generated = nullptr;
    std::deque<ir::Function> code;
    std::deque<ChoiceFunction> functions;
    std::deque<ChoiceLoop> loops;
    ir::HashIndex globals;
    std::unordered_map<ir::Hash, ChoiceFunction*> shared;  // Dispatchers and guards, by what they do.

    std::unordered_map<const LinkedVariable*, BoundCall> initialisers;
    /// The statics whose initialisers run for their effects, by stage.
    std::array<std::vector<Case<LinkedVariable*>>, kStageCount> eagerStatics;
    std::unordered_map<const LinkedVariable*, std::array<StreamUse, kStageCount>> streamUses;
    std::vector<LinkedVariable*> streams;  // The keys of `streamUses`.

    Condition valid() const { return kAlways - faults; }
};

inline ChoiceNode& overlayOf(Node& node) {
    return static_cast<ChoiceNode&>(node);
}

inline ChoiceEntry& overlayOf(NodeMixin& entry) {
    return static_cast<ChoiceEntry&>(entry);
}

inline ChoiceFunction& overlayOf(LinkedFunction& function) {
    return static_cast<ChoiceFunction&>(function);
}

/// Calls `visit` with each method that the stage's wrappers call.
template <class Visit>
void forEachEntryCall(LinkedStage& stage, const Visit& visit) {
    for (OtherEntry& other : stage.others) visit(other.call);
    for (EntryCall* call : {&stage.main, &stage.patchConstants})
        if (call->method) visit(*call);
}

}  // namespace spvmix::mixer
