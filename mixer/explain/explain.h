// Describes a finished link to a person.
#pragma once

#include <spvmix/internal/outline.h>

#include "mixer/state/link.h"

namespace spvmix::mixer {

std::string explainAsText(Link& link);
Result<std::string> explainOneName(Link& link, std::string_view name);

/// Needs only the tree and the order of its entries. What later passes found is added if they ran.
Outline makeOutline(Link& link);

/// Writes a graph for Graphviz: a box of mixins for each node, with its slots as arrows.
std::string explainAsDot(Link& link);

}  // namespace spvmix::mixer
