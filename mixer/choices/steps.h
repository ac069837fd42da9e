// The steps of `bindChoices`, in order.
#pragma once

#include "mixer/choices/choices.h"

namespace spvmix::mixer {

/// Adds the entry that holds the selectors and the generated code.
void declareSelectors(Link& link);

/// Binds what the entry points and computed selectors reach. A call with several targets gets a dispatcher.
void bindCases(Link& link);

/// Finds the selections in which each static's initialiser runs for its effects, and the faults of all initialisers.
void findEagerStatics(Link& link);

/// The computed selectors that each stage needs, by stage and selector.
using SelectorNeeds = std::array<std::vector<bool>, kStageCount>;

/// Finds the selections in which each stage takes and gives each stream.
void traceStreams(Link& link, const SelectorNeeds& needs);

/// What a stage does before its entry method.
struct Prologue {
    std::vector<Case<LinkedVariable*>> selectorSteps;  // Initialisers: those that computed selectors need, and theirs.
    std::vector<Case<LinkedVariable*>> clearedStreams;
    std::vector<Case<LinkedVariable*>> steps;  // The other initialisers.
    std::vector<LinkedVariable*> unemitted;    // Statics that only code which folding removed mentions.
};

/// Plans a prologue, and adds the computed selectors that the stage turns out to need.
Prologue planPrologue(Link& link, LinkedStage& stage, std::vector<bool>& needs);

/// Reports an alternative that links in no selection, and warns of any other faults. Returns whether to go on.
bool reportFaults(Link& link);

/// Reports what differs among the selections, and cannot differ within a pipeline.
void checkSharedInterface(Link& link);

/// Makes the stage's wrapper run it.
void addPrologue(Link& link, LinkedStage& stage, const Prologue& prologue);

}  // namespace spvmix::mixer
