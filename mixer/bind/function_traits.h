// What binding does alike with and without choices.
#pragma once

#include "ir/fragment/stage_variables.h"
#include "mixer/state/link.h"

namespace spvmix::mixer {

/// The stages that lack one of the function's own operations.
inline StageMask stagesBarring(const Link& link, const ir::Function& code) {
    StageMask barred = 0;
    for (const ir::StageRestriction& restriction : code.restrictions) {
        const bool isAdaptedToRays = restriction.allowed == ir::kDerivativeStages && !link.plainFile;
        barred |= ~(restriction.allowed | (isAdaptedToRays ? ir::kRayStages : 0));
    }
    return barred;
}

/// Sets what follows from the function's own code. Its callees add to that.
inline void readTraits(const Link& link, LinkedFunction& function) {
    const ir::Function& code = *function.code;
    function.hasEffect = code.hasEffect;
    function.barredFrom = stagesBarring(link, code);
    // A `discard` means something else in each of the two hit stages.
    function.dependsOnStage = code.dependsOnStage || (link.has(Stage::AnyHit) &&
                                                      code.features.has(spv::CapabilityDemoteToHelperInvocationEXT));
}

/// Each mixin declares the hidden variables that it uses, and the first to be reached stands for all.
inline LinkedVariable& unified(Link& link, LinkedVariable& variable) {
    if (!ir::isStageVariable(*variable.declaration)) return variable;
    LinkedVariable*& first = link.stageVariables[variable.declaration->name.hash];
    if (!first) first = &variable;
    return *first;
}

}  // namespace spvmix::mixer
