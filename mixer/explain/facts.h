// Queries on a finished link, for the text and the graph that explain it.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

struct Child {
    const NodeMixin* holder;
    const ir::Slot* slot;
    Node* node;  // Null for a slot array without elements.
};

/// Lists a node's children in merged order.
std::vector<Child> childrenOf(const Node& node);

/// The root first, then in merged order.
std::vector<Node*> allNodes(const Link& link);

/// The node's chains, in the order of their first methods.
std::vector<const Chain*> chainsOf(Link& link, Node& node);

bool isReached(const Override& method);

/// `root`, or the path that its keys end with.
std::string labelOf(const Link& link, Node& node);

/// Says how the mixin came into its node, if not by inheritance.
std::string remarkOn(const Link& link, const NodeMixin& entry);

/// `Name(parameter types)`
std::string signatureOf(const Override& method);

/// Its part in its chain, its mixin and its place.
std::string describeOverride(const Override& method, const Override& winner);

/// `File.sdsl:line`
std::string placeOf(Site site);

/// Whether it is one of the mixins that wire a pass together, which no author wrote.
bool isBuiltIn(const CompiledMixin& mixin);
/// Whether it is built in, or made to call a block.
bool isGenerated(const CompiledMixin& mixin);
/// Whether the stream carries one value of a name from block to block.
bool isWiring(const LinkedVariable& stream);

/// These leave out what was added to the names of a surface's blocks and fields.
std::string authorNameOf(const CompiledMixin& mixin);
std::string authorNameOf(const LinkedVariable& stream);
std::string authorNameOf(const NodeMixin& entry, const ir::Function& function);

}  // namespace spvmix::mixer
