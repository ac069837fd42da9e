// The blocks of a pass are one list of mixins, yet know nothing of each other. While a block runs, a call therefore
// sees only the overrides that this block inherits, in the block's own order.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

struct BlockDispatch {
    const CompiledMixin* block = nullptr;  // The mixin that entered it. Null outside a block.
    bool wasBlockSpecific = false;         // Whether a call had several overrides to choose from.
};

/// Finds the method that a call runs inside a block, where it would otherwise run `method`. Only a `base` call has a
/// `caller`.
const Override* narrowToBlock(Link& link, const Override& method, const NodeMixin* caller, BlockDispatch& view);

}  // namespace spvmix::mixer
