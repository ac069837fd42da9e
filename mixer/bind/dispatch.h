// Finds methods and members in a node.
#pragma once

#include "mixer/bind/block_dispatch.h"
#include "mixer/state/link.h"

namespace spvmix::mixer {

/// Builds the node's override chains and its table of members.
void indexNode(Link& link, Node& node);

/// The node's first chain with this signature, or null.
inline const Chain* findChains(Link& link, Node& node, ir::Hash signature) {
    if (!node.isIndexed) indexNode(link, node);
    return link.chains.find(ir::combine(signature, node.number));
}

/// The method that a `Call` or `BaseCall` symbol of `caller` runs, on `node`. Null after reporting that none does.
const Override* dispatch(Link& link, NodeMixin& caller, Node& node, const ir::Symbol& call, BlockDispatch& view);

/// The entry that holds the variable or slot which a symbol of `user` names, on `node`. Null if there is none.
NodeMixin* findOwner(Link& link, NodeMixin& user, Node& node, const ir::Symbol& member);

}  // namespace spvmix::mixer
