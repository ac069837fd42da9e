#include "mixer/bind/dispatch.h"

#include "mixer/bind/chain_owner.h"
#include "mixer/state/names.h"
#include "mixer/state/prefetch.h"
#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

void addToChain(Link& link, NodeMixin& entry, uint32_t index) {
    const ir::Method& method = entry.fragment->methods[index];
    const ir::Hash key = ir::combine(method.signature, entry.node->number);
    Override& added = entry.overrides[index];
    const bool isPresent = entry.has(method);
    added = {&entry, index, isPresent, nullptr,
             method.function == ir::kNone ? nullptr : &entry.fragment->functions[method.function]};

    // Outside the root a stage method matters only where it overrides a plain one, which then leads to the root.
    const bool startsChain = method.chainOwner == ir::kOwnClass && method.chainSearchBases == 0;
    if (!isPresent && (entry.node->isRoot() || startsChain || !link.chains.find(key))) return;

    const ir::Hash owner = chainOwnerOf(link, *entry.instance, method);
    Chain** place = &link.chains[key];
    while (*place && (*place)->owner != owner) place = &(*place)->next;
    if (!*place && !isPresent) return;
    if (!*place) *place = link.arena.make(Chain{.owner = owner});
    added.previous = std::exchange((*place)->last, &added);
}

bool isAbstract(const Override& method) {
    return !method.code;
}

// Walks the whole hierarchy, but each mixin of it once.
const Chain* findInheritedChain(Link& link, const Chain* first, CompiledMixin& caller) {
    const Chain* latest = nullptr;
    ir::HashTable<const CompiledMixin*> ancestors(link.arena, 8);
    ir::ArenaVector<CompiledMixin*> open(link.arena, 8);
    for (open.push(&caller); !open.empty();) {
        const CompiledMixin* instance = open.back();
        open.pop();
        if (std::exchange(ancestors[instance->shader->identity], instance)) continue;
        for (CompiledMixin* base : instance->bases) open.push(base);
    }
    for (const Chain* chain = first; chain; chain = chain->next)
        if (ancestors.find(chain->owner) && !isAbstract(*chain->last)) latest = chain;
    return latest;
}

// A mixin that declares the method uses its own chain. Any other uses the first, unless that has no body. But the
// blocks of a pass know nothing of each other, so there it uses the one that it inherits.
const Chain* chooseChain(Link& link, const Chain* first, const NodeMixin& caller, const ir::Symbol& call) {
    if (!first || !first->next) return first;
    if (call.via == ir::kNone && call.index != ir::kNone) {
        const ir::Hash owner = chainOwnerOf(link, *caller.instance, caller.fragment->methods[call.index]);
        for (const Chain* chain = first; chain; chain = chain->next)
            if (chain->owner == owner) return chain;
    }
    if (call.via == ir::kNone && link.policy.isolatesBlocks) {
        if (const Chain* inherited = findInheritedChain(link, first, *caller.instance)) return inherited;
    }
    for (const Chain* chain = first; chain; chain = chain->next)
        if (!isAbstract(*chain->last)) return chain;
    return first;
}

const Override* findLast(Link& link, const NodeMixin& caller, Node& node, const ir::Symbol& call) {
    const Chain* chain =
        chooseChain(link, findChains(link, call.isStage ? *link.root : node, call.member), caller, call);
    // What fills a slot need not derive from the slot's type, nor agree with it on `stage`.
    if (!chain)
        chain = chooseChain(link, findChains(link, call.isStage ? node : *link.root, call.member), caller, call);
    if (!chain) return nullptr;
    const Override* last = chain->last;
    if (!call.isStage && !node.isRoot() && last->entry->node->isRoot() && !last->declaration().isStage) return nullptr;
    if (last->isPresent) return last;
    for (const Chain* inRoot = findChains(link, *link.root, call.member); inRoot; inRoot = inRoot->next)
        if (inRoot->owner == chain->owner) return inRoot->last;
    return nullptr;
}

const Override* findPrevious(Link& link, const NodeMixin& caller, const ir::Symbol& call) {
    const Chain* chain = findChains(link, *caller.node, call.member);
    const Override* found = call.index != ir::kNone ? caller.overrides[call.index].previous : nullptr;
    for (; chain && !found; chain = chain->next) {
        found = chain->last;
        while (found && found->entry->position >= caller.position) found = found->previous;
    }
    while (found && !found->isPresent) found = found->previous;
    return found;
}

void reportNoMethod(Link& link, const NodeMixin& caller, const Node& node, const ir::Symbol& call) {
    const Site site{&caller, call.location};
    if (call.kind == ir::SymbolKind::BaseCall) {
        const bool isHoisted = call.isStage && !caller.node->isRoot();
        reportError(link, codes::kNoBaseMethod, site,
                    isHoisted ? fmt::format("'base.{}' is a stage method, so in a slot only a stage method can call it",
                                            call.name)
                              : fmt::format("no mixin before '{}' has the method for 'base.{}' to call",
                                            textOf(*caller.instance), call.name));
        return;
    }
    if (&node != caller.node && tryReportWrongFilling(link, node, call.name, site)) return;
    std::vector<Note> notes;
    if (&node != caller.node) noteCompositionPath(link, node, notes);
    reportError(
        link, codes::kMissingMember, site,
        fmt::format("'{}' has no method '{}' of this signature", textOf(*node.entries.back()->instance), call.name),
        std::move(notes));
}

void reportAbstract(Link& link, const NodeMixin& caller, const Override& method, const ir::Symbol& call) {
    std::vector<Note> notes{{fmt::format("'{}' declares it without a body", textOf(*method.entry->instance)),
                             locate(link, {method.entry, method.details().location})}};
    if (method.entry->node != caller.node) noteCompositionPath(link, *method.entry->node, notes);
    reportError(link, codes::kAbstractCall, {&caller, call.location},
                fmt::format("'{}' is abstract, and no {}mixin implements it", call.name,
                            call.kind == ir::SymbolKind::BaseCall ? "earlier " : ""),
                std::move(notes));
}

}  // namespace

void indexNode(Link& link, Node& node) {
    node.isIndexed = true;
    for (size_t at = 0; at < node.entries.size(); ++at) {
        if (at + kStepsAhead < node.entries.size()) {
            const ir::Fragment& later = *node.entries[at + kStepsAhead]->fragment;
            prefetch(later.methods, later.classes);
        }
        NodeMixin* entry = node.entries[at];
        const ir::Fragment& fragment = *entry->fragment;
        const auto methodCount = static_cast<uint32_t>(fragment.methods.size());
        entry->overrides = link.arena.uninitialised<Override>(methodCount);
        for (uint32_t i = 0; i < methodCount; ++i) addToChain(link, *entry, i);
        if (!node.isRoot() && (entry->slots || !fragment.variables.empty()))
            link.ownEntries[ir::combine(entry->instance->shader->identity, node.number)] = entry;
    }
}

const Override* dispatch(Link& link, NodeMixin& caller, Node& node, const ir::Symbol& call, BlockDispatch& view) {
    const bool isBaseCall = call.kind == ir::SymbolKind::BaseCall;
    const Override* method = isBaseCall ? findPrevious(link, caller, call) : findLast(link, caller, node, call);
    if (method && link.policy.isolatesBlocks && node.isRoot() && caller.node->isRoot())
        method = narrowToBlock(link, *method, isBaseCall ? &caller : nullptr, view);
    if (!method) {
        reportNoMethod(link, caller, node, call);
    } else if (isAbstract(*method)) {
        reportAbstract(link, caller, *method, call);
        return nullptr;
    }
    return method;
}

NodeMixin* findOwner(Link& link, NodeMixin& user, Node& node, const ir::Symbol& member) {
    const bool isOwn = member.owner == ir::kOwnClass;
    if (!member.isStage && !node.isRoot()) {
        if (isOwn && &node == user.node) return &user;
        if (!node.isIndexed) indexNode(link, node);
        return link.ownEntries.find(ir::combine(user.instance->identityOf(member.owner), node.number));
    }
    const MixinIdentity* shader =
        isOwn ? user.instance->shader : link.classes.find(user.instance->identityOf(member.owner));
    return shader && shader->rootEntry && shader->rootEntry->has(member.isStage) ? shader->rootEntry : nullptr;
}

}  // namespace spvmix::mixer
