// A `stage` member exists once, in the root. So while the root's mixins are walked in order, whatever their slots
// bring that has such members is hoisted into the root, and lands before the mixin that declares the slot:
//
//     root [Host, Z] with Host.slot = [X], where all derive from B and override a stage method: B, X, Host, Z
//
// That position fixes its place in override chains, constant buffers and stream order.
#include <spvmix/choices.h>

#include "mixer/state/limits.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"
#include "mixer/tree/instances.h"
#include "mixer/tree/macros.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

/// A slot as the composition gives it.
struct GivenSlot {
    const Composition::Slot* content = nullptr;
    const Node* node = nullptr;
    bool isClaimed = false;
};

class TreeBuilder {
public:
    explicit TreeBuilder(Link& link) : link_(link), arena_(link.arena), instances_(link) {}

    void build() {
        Node& root = *arena_.make(Node{.source = &link_.composition});
        link_.root = &root;
        const std::span<CompiledMixin*> list = linearise(root);
        for (CompiledMixin* instance : list) instance->shader->inRootList = instance;
        for (CompiledMixin* instance : list) placeInRoot(*instance, true, nullptr);
        root.entries = rootEntries_.span();
        if (link_.errorCount) return;
        for (const GivenSlot* given : givenSlots_)
            if (!given->isClaimed) warnOfUnknownSlot(*given);
    }

private:
    std::span<CompiledMixin*> linearise(Node& node) {
        const ir::MacroSet inherited = node.isRoot() ? ir::MacroSet{} : node.holder->node->macros;
        ir::ArenaVector<CompiledMixin*> mixins(arena_, node.source ? node.source->mixins.size() : 1);
        if (node.source) {
            node.macros = extendMacros(inherited, node.source->macros, arena_);
            instances_.addListed(node, mixins);
            for (const Composition::Slot& slot : node.source->slots) {
                givenSlots_.push(arena_.make(GivenSlot{&slot, &node}));
                givenByName_[ir::combine(ir::hashBytes(slot.name), node.number)] = givenSlots_.back();
            }
        } else {
            node.macros = inherited;
            if (CompiledMixin* instance = instances_.ofSlotType(node)) mixins.push(instance);
        }
        node.mixins = mixins.span();

        list_.clear();
        for (CompiledMixin* mixin : mixins)
            if (mixin->shader->listedIn != &node) addWithBases(*mixin, node);
        return arena_.copyOf<CompiledMixin*>(list_.span());
    }

    void addWithBases(CompiledMixin& instance, const Node& node) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { addWithBases(instance, node); });
        instance.shader->listedIn = &node;
        for (CompiledMixin* base : instance.bases)
            if (base->shader->listedIn != &node) addWithBases(*base, node);
        list_.push(&instance);
    }

    NodeMixin& makeEntry(CompiledMixin& instance, Node& node) {
        ++entryCount_;
        NodeMixin& entry = *new (arena_.uninitialised<NodeMixin>(1)) NodeMixin{&instance, instance.fragment, &node};
        if (const size_t count = instance.fragment->slots.size()) entry.slots = arena_.array<FilledSlot>(count).data();
        return entry;
    }

    void appendToRoot(NodeMixin& entry) {
        if (entry.position != ir::kNone) return;
        entry.position = static_cast<uint32_t>(rootEntries_.size());
        rootEntries_.push(&entry);
    }

    // Its own slots may hoist a mixin while it is being placed; that only moves it earlier.
    void placeInRoot(CompiledMixin& instance, bool inFull, Node* hoistedFrom) {
        MixinIdentity& shader = *instance.shader;
        const bool isNew = !shader.rootEntry;
        if (isNew) {
            shader.rootEntry = &makeEntry(instance, *link_.root);
            shader.rootEntry->hoistedFrom = shader.inRootList ? nullptr : hoistedFrom;
            shader.rootEntry->hasStageMembers = true;
        }
        NodeMixin& entry = *shader.rootEntry;
        const bool gainsOwnMembers = inFull && !entry.hasOwnMembers;
        entry.hasOwnMembers |= inFull;
        if (entry.slots) fillSlots(entry, isNew, gainsOwnMembers);
        appendToRoot(entry);
    }

    void placeInRootWithBases(CompiledMixin& instance, Node& hoistedFrom) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { placeInRootWithBases(instance, hoistedFrom); });
        CompiledMixin& chosen = instance.shader->inRootList ? *instance.shader->inRootList : instance;
        const NodeMixin* entry = chosen.shader->rootEntry;
        if (!entry || !entry->hasOwnMembers)
            for (CompiledMixin* base : chosen.bases) placeInRootWithBases(*base, hoistedFrom);
        placeInRoot(chosen, true, &hoistedFrom);
    }

    void hoist(CompiledMixin& instance, Node& from) {
        const MixinIdentity& shader = *instance.shader;
        if (!instance.fragment->index.needsHoisting && !shader.needsFullImport) return;
        if (shader.rootEntry && instance.fragment->index.hasCloneMethods) {
            appendToRoot(*shader.rootEntry);
            NodeMixin& clone = makeEntry(*shader.rootEntry->instance, *link_.root);
            clone.isClone = true;
            clone.hoistedFrom = &from;
            appendToRoot(clone);
        }
        if (shader.inRootList || shader.needsFullImport) {
            placeInRootWithBases(instance, from);
        } else {
            placeInRoot(instance, false, &from);
        }
    }

    void fillSlots(NodeMixin& entry, bool stageSlots, bool ownSlots) {
        for (size_t i = 0; i < entry.fragment->slots.size(); ++i) {
            const ir::Slot& slot = entry.fragment->slots[i];
            if (slot.isStage ? stageSlots : ownSlots) entry.slots[i].elements = fill(entry, slot);
        }
    }

    std::span<Node*> fill(const NodeMixin& holder, const ir::Slot& slot) {
        if (slot.isRootAlias) return {&link_.root, 1};
        GivenSlot* given = givenByName_.find(ir::combine(slot.name.hash, holder.node->number));
        if (given) given->isClaimed = true;
        const auto sources = given ? std::span(given->content->elements) : std::span<const Composition>();
        if (!slot.isArray && sources.size() > 1) {
            reportNotArray(holder, slot, *given);
            return {};
        }
        if (!slot.isArray && sources.empty() && defaultsToItself(holder, slot)) return {};

        const std::span<Node*> elements = arena_.array<Node*>(slot.isArray ? sources.size() : 1);
        for (uint32_t i = 0; i < elements.size() && isWithinLimits(holder, slot); ++i) {
            elements[i] = arena_.make(Node{.number = ++nodeCount_,
                                           .depth = holder.node->depth + 1,
                                           .source = sources.empty() ? nullptr : &sources[i],
                                           .holder = &holder,
                                           .slot = &slot,
                                           .element = i});
            buildChild(*elements[i]);
        }
        return elements;
    }

    void buildChild(Node& node) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { buildChild(node); });
        const std::span<CompiledMixin*> list = linearise(node);
        for (const CompiledMixin* instance : list)
            for (const ir::ClassIndex owner : instance->fragment->fullImports)
                if (MixinIdentity* shader = link_.classes.find(instance->identityOf(owner)))
                    shader->needsFullImport = true;

        ir::ArenaVector<NodeMixin*> entries(arena_, list.size());
        for (CompiledMixin* instance : list) {
            NodeMixin& entry = makeEntry(*instance, node);
            entry.hasOwnMembers = true;
            entry.position = static_cast<uint32_t>(entries.size());
            entries.push(&entry);
            if (entry.slots) fillSlots(entry, false, true);
            hoist(*instance, node);
        }
        node.entries = entries.span();
    }

    bool defaultsToItself(const NodeMixin& holder, const ir::Slot& slot) {
        const Node* node = holder.node;
        while (!node->source && (node->slot != &slot || node->holder->instance != holder.instance))
            node = node->holder->node;
        if (node->source) return false;
        isRunaway_ = true;
        reportError(link_, codes::kSlotCycle, {node->holder, slot.location},
                    fmt::format("slot '{}' is not filled, and its default '{}' contains the same slot again",
                                slot.name.text, holder.fragment->classes[slot.type].name.text),
                    {{"fill the slot, or give it a type that does not lead back to it"}});
        return true;
    }

    bool isWithinLimits(const NodeMixin& holder, const ir::Slot& slot) {
        const bool isTooDeep = holder.node->depth >= kMaxCompositionDepth;
        if (isRunaway_ || (!isTooDeep && entryCount_ + nodeCount_ <= kMaxEntries)) return !isRunaway_;
        isRunaway_ = true;
        reportError(link_, codes::kLinkLimit, {&holder, slot.location},
                    isTooDeep ? fmt::format("slots are nested more than {} deep", kMaxCompositionDepth)
                              : fmt::format("the composition holds more than {} mixins", kMaxEntries));
        return false;
    }

    void reportNotArray(const NodeMixin& holder, const ir::Slot& slot, const GivenSlot& given) {
        std::vector<Note> notes;
        if (given.content->origin) notes.push_back({"it is filled here", *given.content->origin});
        reportError(link_, codes::kSlotNotArray, {&holder, slot.location},
                    fmt::format("slot '{}' is not an array, but is given {} elements", slot.name.text,
                                given.content->elements.size()),
                    std::move(notes));
    }

    void warnOfUnknownSlot(const GivenSlot& given) {
        const std::string& name = given.content->name;
        std::vector<std::string_view> declared;
        std::vector<Note> notes;
        for (const NodeMixin* entry : given.node->entries) {
            for (const ir::Slot& slot : entry->fragment->slots) {
                if (entry->has(slot.isStage) && !slot.isRootAlias) declared.push_back(slot.name.text);
                if (slot.name.text != name) continue;
                notes.push_back({slot.isRootAlias ? "this slot always stands for the root"
                                                  : "this 'stage' slot can only be filled at the root",
                                 locate(link_, {entry, slot.location})});
            }
        }
        noteCompositionPath(link_, *given.node, notes);
        Diagnostic warning = makeWarning(codes::kUnknownSlot,
                                         fmt::format("no mixin here has a slot '{}', so its content is ignored", name),
                                         locate(link_, *given.node, given.content->origin), std::move(notes));
        suggestClosest(warning, name, declared);
        report(link_, std::move(warning));
    }

    Link& link_;
    ir::Arena& arena_;
    Instances instances_;
    ir::ArenaVector<NodeMixin*> rootEntries_{arena_, 128};
    ir::ArenaVector<CompiledMixin*> list_{arena_, 128};
    ir::ArenaVector<GivenSlot*> givenSlots_{arena_, 64};
    ir::HashTable<GivenSlot*> givenByName_{arena_, 64};
    uint32_t nodeCount_ = 0;
    uint32_t entryCount_ = 0;
    bool isRunaway_ = false;
};

}  // namespace

void buildTree(Link& link) {
    TreeBuilder(link).build();
    // A choice counts as an error, unless it is in a slot that is ignored with a warning.
    if ((link.errorCount || !link.diagnostics.empty()) && hasChoices(link.composition)) overlayTree(link);
}

}  // namespace spvmix::mixer
