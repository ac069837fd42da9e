#include "mixer/choices/dispatch_cases.h"

#include <unordered_set>

#include "mixer/bind/chain_owner.h"
#include "mixer/bind/dispatch.h"

namespace spvmix::mixer {

namespace {

using PlacedMethods = std::vector<PlacedMethod>;

void addPlacedMethod(Link& link, ChoiceNode& node, uint32_t position, uint32_t index) {
    const auto [entry, placed] = node.placings[position];
    const ir::Method& method = entry->fragment->methods[index];
    const bool isPresent = entry->has(method);
    const bool startsChain = method.chainOwner == ir::kOwnClass && method.chainSearchBases == 0;
    if (!isPresent && (node.isRoot() || startsChain)) return;

    PlacedMethods& list = node.methods[method.signature];
    const ir::Hash owner = chainOwnerOf(link, *entry->instance, method);
    Condition joins = entry->when(method);
    for (size_t i = 0; !isPresent && i < list.size(); ++i)
        if (list[i].owner == owner) joins |= list[i].when;
    if (const Condition when = placed & joins) list.push_back({&entry->overrides[index], owner, position, when, when});
}

/// Positions of one method share a copy of its code if no selection of the later has a method in between.
void shareContexts(PlacedMethods& list) {
    std::vector<size_t> firsts(list.size());
    std::unordered_map<const Override*, size_t> latest;
    for (size_t at = 0; at < list.size(); ++at) {
        size_t& first = latest.try_emplace(list[at].method, at).first->second;
        for (size_t between = first + 1; between < at; ++between)
            if (list[between].when & list[at].when) first = at;
        firsts[at] = first;
        list[first].context |= list[at].when;
    }
    for (size_t at = 0; at < list.size(); ++at) list[at].context = list[firsts[at]].context;
}

const PlacedMethods& placedMethods(Link& link, ChoiceNode& node, ir::Hash signature) {
    if (!std::exchange(node.hasMethods, true)) {
        if (!node.isIndexed) indexNode(link, node);
        for (uint32_t position = 0; position < node.placings.size(); ++position)
            for (uint32_t i = 0; i < node.placings[position].value->fragment->methods.size(); ++i)
                addPlacedMethod(link, node, position, i);
        for (auto& [key, list] : node.methods) shareContexts(list);
    }
    return node.methods[signature];
}

Callee calleeOf(const PlacedMethod* placed) {
    if (!placed || !placed->method->code) return {};
    const Override& method = *placed->method;
    const auto isBaseCall = [](const ir::Symbol& symbol) { return symbol.kind == ir::SymbolKind::BaseCall; };
    const bool callsBase = std::ranges::any_of(method.code->symbols, isBaseCall);
    return {&method, callsBase ? placed->context : overlayOf(*method.entry).when(method.declaration())};
}

/// The chains of one node and signature, as one selection has them.
class AssumedChains {
public:
    AssumedChains(Link& link, Assumption& assumption, Node& node, ir::Hash signature)
        : link_(link), assumption_(assumption), list_(placedMethods(link, overlayOf(node), signature)) {}

    const PlacedMethod* lastOf(ir::Hash owner, uint32_t before = ir::kNone) {
        for (auto placed = list_.rbegin(); placed != list_.rend(); ++placed)
            if (placed->owner == owner && placed->position < before && assumption_.holds(placed->when)) return &*placed;
        return nullptr;
    }

    const PlacedMethod* placingOf(const Override& method) {
        for (const PlacedMethod& placed : list_)
            if (placed.method == &method && assumption_.holds(placed.when)) return &placed;
        return nullptr;
    }

    /// Asks each chain in turn, until one gives a method.
    template <class Ask>
    const PlacedMethod* firstAnswer(const Ask& ask) {
        if (list_.empty()) return nullptr;
        if (std::ranges::all_of(list_, [&](const PlacedMethod& placed) { return placed.owner == list_[0].owner; }))
            return ask(list_[0].owner);
        std::unordered_set<ir::Hash> asked;
        for (const PlacedMethod& placed : list_) {
            if (asked.contains(placed.owner) || !assumption_.holds(placed.when)) continue;
            asked.insert(placed.owner);
            if (const PlacedMethod* answer = ask(placed.owner)) return answer;
        }
        return nullptr;
    }

    /// The last method of the chain that a call uses.
    const PlacedMethod* choose(const ChoiceEntry& caller, const ir::Symbol& call) {
        const PlacedMethod* last = nullptr;
        if (call.via == ir::kNone && call.index != ir::kNone)
            last = lastOf(chainOwnerOf(link_, *caller.instance, caller.fragment->methods[call.index]));
        if (!last && call.via == ir::kNone && link_.policy.isolatesBlocks) last = lastInherited(*caller.instance);
        if (!last) last = firstAnswer([&](ir::Hash owner) { return unlessAbstract(lastOf(owner)); });
        return last ? last : firstAnswer([&](ir::Hash owner) { return lastOf(owner); });
    }

private:
    static const PlacedMethod* unlessAbstract(const PlacedMethod* placed) {
        return placed && placed->method->code ? placed : nullptr;
    }

    const PlacedMethod* lastInherited(const CompiledMixin& caller) {
        std::unordered_set<ir::Hash> ancestors;
        for (std::vector<const CompiledMixin*> open{&caller}; !open.empty();) {
            const CompiledMixin* instance = open.back();
            open.pop_back();
            if (ancestors.insert(instance->shader->identity).second)
                open.insert(open.end(), instance->bases.begin(), instance->bases.end());
        }
        const PlacedMethod* latest = nullptr;
        for (const PlacedMethod& placed : list_) {
            if (!ancestors.contains(placed.owner) || !assumption_.holds(placed.when)) continue;
            ancestors.erase(placed.owner);
            if (const PlacedMethod* last = unlessAbstract(lastOf(placed.owner))) latest = last;
        }
        return latest;
    }

    Link& link_;
    Assumption& assumption_;
    const PlacedMethods& list_;
};

const PlacedMethod* findLastCase(Link& link, Assumption& assumption, const ChoiceEntry& caller, Node& node,
                                 const ir::Symbol& call) {
    const auto chainsOf = [&](Node& where) { return AssumedChains(link, assumption, where, call.member); };
    const PlacedMethod* last = chainsOf(call.isStage ? *link.root : node).choose(caller, call);
    if (!last) last = chainsOf(call.isStage ? node : *link.root).choose(caller, call);
    if (!last) return nullptr;
    const Override& method = *last->method;
    if (!call.isStage && !node.isRoot() && method.entry->node->isRoot() && !method.declaration().isStage)
        return nullptr;
    return method.isPresent ? last : chainsOf(*link.root).lastOf(last->owner);
}

const PlacedMethod* findPreviousCase(Link& link, Assumption& assumption, const ChoiceEntry& caller,
                                     const ir::Symbol& call) {
    AssumedChains chains(link, assumption, *caller.node, call.member);
    const auto place =
        std::ranges::find_if(caller.positions, [&](const auto& at) { return assumption.holds(at.when); });
    if (place == caller.positions.end()) return nullptr;
    const PlacedMethod* own = call.index == ir::kNone ? nullptr : chains.placingOf(caller.overrides[call.index]);
    const PlacedMethod* found = own ? chains.lastOf(own->owner, place->value) : nullptr;
    if (!found) found = chains.firstAnswer([&](ir::Hash owner) { return chains.lastOf(owner, place->value); });
    while (found && !found->method->isPresent) found = chains.lastOf(found->owner, found->position);
    return found;
}

}  // namespace

Callee dispatchCase(Link& link, Assumption& assumption, ChoiceEntry& caller, ChoiceNode& node, const ir::Symbol& call,
                    const CompiledMixin* block) {
    const bool isBaseCall = call.kind == ir::SymbolKind::BaseCall;
    const PlacedMethod* placed = isBaseCall ? findPreviousCase(link, assumption, caller, call)
                                            : findLastCase(link, assumption, caller, node, call);
    if (!placed || !block || !node.isRoot() || !caller.node->isRoot()) return calleeOf(placed);
    // Whatever a block inherits is there whenever the block is.
    BlockDispatch view{block};
    const Override& inherited = *narrowToBlock(link, *placed->method, isBaseCall ? &caller : nullptr, view);
    return calleeOf(AssumedChains(link, assumption, node, call.member).placingOf(inherited));
}

Callee calleeAt(Link& link, Assumption& assumption, ChoiceEntry& entry, uint32_t index) {
    AssumedChains chains(link, assumption, *entry.node, entry.fragment->methods[index].signature);
    return calleeOf(chains.placingOf(entry.overrides[index]));
}

ChoiceEntry* findOwnerCase(Link& link, Assumption& assumption, ChoiceEntry& user, ChoiceNode& node,
                           const ir::Symbol& member) {
    const auto& entries = (member.isStage ? overlayOf(*link.root) : node).byClass;
    const auto found = entries.find(user.instance->identityOf(member.owner));
    return found != entries.end() && assumption.holds(found->second->when(member.isStage)) ? found->second : nullptr;
}

}  // namespace spvmix::mixer
