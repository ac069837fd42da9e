#pragma once

#include "ir/fragment/snapshot.h"
#include "support/arena.h"

namespace spvmix::mixer {

/// The macros of a node: its own, and those of its parent that it does not define itself.
ir::MacroSet extendMacros(const ir::MacroSet& inherited, std::span<const Composition::Macro> own, ir::Arena& arena);

}  // namespace spvmix::mixer
