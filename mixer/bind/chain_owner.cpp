#include "mixer/bind/chain_owner.h"

namespace spvmix::mixer {

namespace {

struct InheritedMethod {
    const CompiledMixin* mixin = nullptr;
    const ir::Method* method = nullptr;
};

/// The last method with the same signature in the linearisation of the mixin's declared bases.
InheritedMethod findLatestInherited(Link& link, const CompiledMixin& mixin, const ir::Method& method) {
    struct Visit {
        const CompiledMixin* mixin;
        size_t nextBase;
        size_t baseCount;
    };
    InheritedMethod latest;
    ir::HashTable<bool> seen(link.arena, 8);
    ir::ArenaVector<Visit> open(link.arena, 8);
    open.push({&mixin, 0, method.chainSearchBases});
    while (true) {
        Visit& visit = open.back();
        if (visit.nextBase < visit.baseCount) {
            const CompiledMixin* base = visit.mixin->bases[visit.nextBase++];
            if (!std::exchange(seen[base->shader->identity], true)) open.push({base, 0, base->bases.size()});
            continue;
        }
        if (open.size() == 1) return latest;
        for (const ir::Method& other : visit.mixin->fragment->methods)
            if (other.signature == method.signature) latest = {visit.mixin, &other};
        open.pop();
    }
}

}  // namespace

ir::Hash findChainOwner(Link& link, const CompiledMixin& mixin, const ir::Method& method) {
    if (link.stack.isLow()) return link.stack.extend([&] { return findChainOwner(link, mixin, method); });
    const ir::Hash key = ir::combine(method.signature, reinterpret_cast<uintptr_t>(&mixin));
    if (const ir::Hash known = link.chainOwners.find(key)) return known;
    const InheritedMethod latest = findLatestInherited(link, mixin, method);
    const bool joins = latest.method && (method.isOverride || latest.method->function == ir::kNone);
    const ir::Hash owner = joins ? chainOwnerOf(link, *latest.mixin, *latest.method) : mixin.shader->identity;
    link.chainOwners[key] = owner;
    return owner;
}

}  // namespace spvmix::mixer
