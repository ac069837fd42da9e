// Describes a finished link to a person.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

std::string explainAsText(Link& link);

/// Writes a graph for Graphviz: a box of mixins for each node, with its slots as arrows.
std::string explainAsDot(Link& link);

}  // namespace spvmix::mixer
