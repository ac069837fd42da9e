#include "mixer/bind/block_dispatch.h"

#include "mixer/bind/chain_owner.h"
#include "mixer/bind/dispatch.h"

namespace spvmix::mixer {

namespace {

const Chain& chainHolding(Link& link, const Override& method) {
    const ir::Hash owner = chainOwnerOf(link, *method.entry->instance, method.declaration());
    const Chain* chain = findChains(link, *method.entry->node, method.declaration().signature);
    while (chain->owner != owner) chain = chain->next;
    return *chain;
}

/// The last method of the chain in the linearisation of `block`, before `caller` if there is one. Null if none.
const Override* findInBlock(Link& link, const Chain& chain, const CompiledMixin& block, const NodeMixin* caller) {
    struct Visit {
        const CompiledMixin* instance;
        size_t nextBase;
    };
    const Override* found = nullptr;
    ir::HashTable<const CompiledMixin*> seen(link.arena, 8);
    ir::ArenaVector<Visit> open(link.arena, 8);
    for (open.push({&block, 0}); !open.empty();) {
        const CompiledMixin* instance = open.back().instance;
        if (open.back().nextBase < instance->bases.size()) {
            const CompiledMixin* base = instance->bases[open.back().nextBase++];
            if (!std::exchange(seen[base->shader->identity], base)) open.push({base, 0});
            continue;
        }
        open.pop();
        if (caller && instance->shader == caller->instance->shader) break;
        for (const Override* method = chain.last; method; method = method->previous)
            if (method->entry->instance->shader == instance->shader) found = method;
    }
    return found;
}

}  // namespace

const Override* narrowToBlock(Link& link, const Override& method, const NodeMixin* caller, BlockDispatch& view) {
    const Chain& chain = chainHolding(link, method);
    if (!chain.last->previous) return &method;
    view.wasBlockSpecific = true;
    const Override* inherited = view.block ? findInBlock(link, chain, *view.block, caller) : nullptr;
    return inherited ? inherited : &method;
}

}  // namespace spvmix::mixer
