// Spells the names of mixins and nodes, for keys and for messages.
#pragma once

#include "mixer/state/tree.h"
#include "support/arena.h"

namespace spvmix::mixer {

/// `Name<arguments>`
std::string textOf(const CompiledMixin& instance);

/// `slot` or `slot[2]`. Not for the root.
std::string stepOf(const Node& node);

/// The slots that lead to the node, innermost first, each after a dot: `.lights[1].material`. Empty for the root.
std::string_view pathOf(Node& node, ir::Arena& arena);

}  // namespace spvmix::mixer
