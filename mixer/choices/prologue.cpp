// Before its entry method, a stage computes its selectors, clears the streams that it takes only for other selections,
// and runs those initialisers that the selection's own program runs, in that program's order.
#include "mixer/bind/function_traits.h"
#include "mixer/choices/generated_code.h"
#include "mixer/choices/steps.h"
#include "mixer/choices/walk.h"

namespace spvmix::mixer {

namespace {

/// `Binder::bindEagerStatic` and `Link::runsInitialiser`.
void addEagerStatic(Link& link, LinkedVariable& variable, Condition present, Condition isRead) {
    Choices& choices = *link.choices;
    Condition hasEffect, isForOneStage;
    std::array<Condition, kStageCount> isBarred;
    Walk walk(link, Walk::Scope::Summary);
    walk.onStream = [&](LinkedVariable&, ir::Access, Condition when, bool) { isForOneStage |= when; };
    walk.onFunction = [&](const ir::Function& code, Condition when) {
        if (code.hasEffect) hasEffect |= when;
        const StageMask barred = stagesBarring(link, code);
        if (barred) isForOneStage |= when;
        for (size_t at = 0; at < kStageCount; ++at)
            if (!ir::allows(~barred, link.stages[at].stage)) isBarred[at] |= when;
    };
    walk.enter(choices.initialisers[&variable].function, present);
    for (size_t at = 0; at < kStageCount; ++at) {
        const Condition runs = hasEffect - (isRead & isForOneStage) - isBarred[at];
        if (runs && link.stages[at].main.method) choices.eagerStatics[at].push_back({&variable, runs});
    }
}

/// mixer/emit/order_statics.cpp.
class InitialiserOrder {
public:
    InitialiserOrder(Link& link, Walk& emitted) : link_(link), choices_(*link.choices), emitted_(emitted) {
        walk_.onStatic = [this](LinkedVariable& variable, Condition when) { open(variable, when); };
    }

    void open(LinkedVariable& variable, Condition when) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { open(variable, when); });
        Progress& progress = progress_[&variable];
        if (innermost_ != &variable) choices_.faults |= when & progress.isOpen;
        when = addNew(progress.isSeen, when);
        if (!when) return;
        const Condition wasOpen = std::exchange(progress.isOpen, progress.isOpen | when);
        const LinkedVariable* outer = std::exchange(innermost_, &variable);
        ChoiceFunction* initialiser = choices_.initialisers[&variable].function;
        walk_.enter(initialiser, when);
        innermost_ = outer;
        progress.isOpen = wasOpen;
        if (const Condition runs = when & emitted_.mentioned[&variable]; runs && initialiser)
            steps.push_back({&variable, runs});
    }

    std::vector<Case<LinkedVariable*>> steps;

private:
    struct Progress {
        Condition isSeen;
        Condition isOpen;
    };

    Link& link_;
    Choices& choices_;
    Walk& emitted_;
    Walk walk_{link_, Walk::Scope::Summary};
    std::unordered_map<const LinkedVariable*, Progress> progress_;
    const LinkedVariable* innermost_ = nullptr;
};

void walkStage(Link& link, LinkedStage& stage, const std::vector<bool>& needs, Walk& walk) {
    forEachEntryCall(stage, [&](EntryCall& call) { walk.enter(call.function, kAlways); });
    for (const auto& [variable, when] : link.choices->eagerStatics[indexOf(stage.stage)]) walk.mention(*variable, when);
    for (size_t i = 0; i < needs.size(); ++i)
        if (needs[i]) walk.mention(*link.choices->selectors[i].variable, kAlways);
    walk.enterInitialisers();
}

/// A selection's own program starts a stream at zero unless it takes it as an input.
std::vector<Case<LinkedVariable*>> findClearedStreams(Choices& choices, const LinkedStage& stage) {
    std::vector<Case<LinkedVariable*>> cleared;
    for (LinkedVariable* stream : choices.streams) {
        const StreamUse& use = choices.streamUses[stream][indexOf(stage.stage)];
        const Condition seesStart = (use.read | use.mayReadOld | (use.output - use.replaced)) & choices.valid();
        if (use.needed & choices.valid() && seesStart - use.input)
            cleared.push_back({stream, choices.conditions.simplify(seesStart - use.input, seesStart)});
    }
    return cleared;
}

}  // namespace

void findEagerStatics(Link& link) {
    Choices& choices = *link.choices;
    Walk reached(link, Walk::Scope::Summary);
    for (LinkedStage& stage : link.stages)
        forEachEntryCall(stage, [&](EntryCall& call) { reached.enter(call.function, kAlways); });
    for (const LinkedSelector& selector : choices.selectors) reached.mention(*selector.variable, kAlways);
    reached.enterInitialisers();
    for (const auto& [entry, when] : choices.merged) {
        for (const uint32_t index : entry->fragment->index.eagerStatics) {
            const bool isStage = entry->fragment->variables[index].isStage;
            if (!entry->has(isStage)) continue;
            LinkedVariable& variable = link.variable(*entry, index);
            const Condition present = when & entry->when(isStage);
            const auto read = reached.mentioned.find(&variable);
            addEagerStatic(link, variable, present, read == reached.mentioned.end() ? kNever : read->second);
            reached.mention(variable, present);
            reached.enterInitialisers();
        }
    }
    for (const LinkedVariable* variable : reached.statics)
        choices.faults |= reached.mentioned[variable] & choices.initialisers[variable].faults;
}

Prologue planPrologue(Link& link, LinkedStage& stage, std::vector<bool>& needs) {
    Choices& choices = *link.choices;
    Walk emitted(link, Walk::Scope::Code);
    walkStage(link, stage, needs, emitted);
    Walk summarised(link, Walk::Scope::Summary);
    walkStage(link, stage, needs, summarised);

    Prologue prologue;
    for (LinkedVariable* variable : summarised.statics)
        if (!emitted.mentioned.contains(variable)) prologue.unemitted.push_back(variable);
    std::sort(emitted.statics.begin(), emitted.statics.end(), inMergedOrder);
    std::unordered_map<const NodeMixin*, std::vector<LinkedVariable*>> byEntry;
    for (LinkedVariable* variable : emitted.statics) byEntry[variable->entry].push_back(variable);

    InitialiserOrder order(link, emitted);
    for (LinkedVariable* selector : byEntry[choices.generated]) order.open(*selector, kAlways);
    prologue.selectorSteps = std::exchange(order.steps, {});
    for (const auto& [entry, when] : choices.merged)
        for (LinkedVariable* variable : byEntry[entry]) order.open(*variable, when & emitted.mentioned[variable]);
    prologue.steps = std::move(order.steps);
    prologue.clearedStreams = findClearedStreams(choices, stage);

    for (const auto* steps : {&prologue.steps, &prologue.clearedStreams})
        for (const auto& step : *steps) choices.conditions.markSelectors(step.when, emitted.consulted);
    for (size_t i = 0; i < needs.size(); ++i)
        if (emitted.consulted[i] && choices.selectors[i].isComputed()) needs[i] = true;
    return prologue;
}

void addPrologue(Link& link, LinkedStage& stage, const Prologue& prologue) {
    Choices& choices = *link.choices;
    if (prologue.selectorSteps.empty() && prologue.clearedStreams.empty() && prologue.steps.empty() &&
        prologue.unemitted.empty())
        return;
    FunctionWriter writer(choices, "Choice.Prologue", ir::Type::function({}, {}));
    const auto initialise = [&](const std::vector<Case<LinkedVariable*>>& steps) {
        for (const auto& [variable, when] : steps) {
            writer.beginIf(when);
            writer.call(*choices.initialisers[variable].function);
            writer.endIf();
        }
    };
    initialise(prologue.selectorSteps);
    for (const auto& [stream, when] : prologue.clearedStreams) {
        writer.beginIf(when);
        writer.store(*stream, writer.constant({stream->type(), {}}));
        writer.endIf();
    }
    initialise(prologue.steps);
    for (const LinkedVariable* variable : prologue.unemitted)
        if (ChoiceFunction* initialiser = choices.initialisers[variable].function) writer.mention(*initialiser);

    LinkedVariable& holder =
        link.variable(*choices.generated, static_cast<uint32_t>(choices.selectors.size() + indexOf(stage.stage)));
    holder.initialiser = &writer.finish();
    holder.initialiser->barredFrom = ~maskOf(stage.stage);
    link.eagerStatics.push(&holder);
}

}  // namespace spvmix::mixer
