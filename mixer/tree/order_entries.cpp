// Merged order is pre-order: all mixins of a node, then the nodes in their slots.
#include "mixer/state/passes.h"

namespace spvmix::mixer {

namespace {

void order(Link& link, const Node& node) {
    for (NodeMixin* entry : node.entries) {
        entry->order = static_cast<uint32_t>(link.entries.size());
        link.entries.push(entry);
    }
    for (const NodeMixin* entry : node.entries) {
        if (!entry->slots) continue;
        for (const FilledSlot& slot : std::span(entry->slots, entry->fragment->slots.size()))
            for (const Node* child : slot.elements)
                if (!child->isRoot()) order(link, *child);
    }
}

}  // namespace

void orderEntries(Link& link) {
    order(link, *link.root);
}

}  // namespace spvmix::mixer
