// The interface of a plain HLSL entry point. It is declared, not derived: each value keeps its place, used or not, so
// stages that are linked apart still fit together.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

/// Lists an entry point's inputs in declaration order, with their locations.
std::span<Port> declaredInputs(Link& link, Stage stage);
std::span<Port> declaredOutputs(Link& link, Stage stage);

/// The output that a parameter of an `OutputPatch` stands for.
const Port& outputReadBackAs(const LinkedStage& hull, LinkedVariable& stream);

}  // namespace spvmix::mixer
