#include "mixer/choices/steps.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

void bindChoices(Link& link) {
    Choices& choices = *link.choices;
    if (link.plainFile) {
        return reportError(link, codes::kChoiceConflict, {link.plainFile, link.plainFile->fragment->location},
                           "a plain HLSL file is a whole program, and cannot be part of a choice");
    }
    declareSelectors(link);
    bindCases(link);
    if (link.errorCount) return;
    findEagerStatics(link);

    // A computed selector reads streams, which can make the stage clear others, and for that it may need more
    // selectors.
    SelectorNeeds needs;
    needs.fill(std::vector<bool>(choices.selectors.size()));
    std::array<Prologue, kStageCount> prologues;
    for (SelectorNeeds traced; traced != needs;) {
        traced = needs;
        traceStreams(link, needs);
        for (size_t at = 0; at < kStageCount; ++at)
            if (link.stages[at].main.method) prologues[at] = planPrologue(link, link.stages[at], needs[at]);
    }
    if (!reportFaults(link)) return;
    checkSharedInterface(link);
    if (link.errorCount) return;
    for (size_t at = 0; at < kStageCount; ++at) addPrologue(link, link.stages[at], prologues[at]);
    // A host sets every selector, whether or not any code asks for it.
    for (const LinkedSelector& selector : choices.selectors)
        for (const LinkedStage& stage : link.stages)
            if (stage.exists) selector.variable->usedIn |= maskOf(stage.stage);
}

}  // namespace spvmix::mixer
