// A `stage` member exists once, in the root. So while the root's mixins are walked in order, whatever their slots
// bring that has such members is hoisted into the root, and lands before the mixin that declares the slot:
//
//     root [Host, Z] with Host.slot = [X], where all derive from B and override a stage method: B, X, Host, Z
//
// That position fixes its place in override chains, constant buffers and stream order.
#include "ir/support/suggest.h"
#include "mixer/limits.h"
#include "mixer/passes.h"
#include "mixer/report.h"
#include "mixer/tree/instances.h"
#include "mixer/tree/macros.h"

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
        const std::span<Instance*> list = linearise(root);
        for (Instance* instance : list) instance->shader->inRootList = instance;
        for (Instance* instance : list) placeInRoot(*instance, true, nullptr);
        root.entries = rootEntries_.span();
        if (link_.errorCount) return;
        for (const GivenSlot* given : givenSlots_)
            if (!given->isClaimed) warnOfUnknownSlot(*given);
    }

private:
    std::span<Instance*> linearise(Node& node) {
        const ir::MacroSet inherited = node.isRoot() ? ir::MacroSet{} : node.holder->node->macros;
        ir::ArenaVector<Instance*> mixins(arena_, node.source ? node.source->mixins.size() : 1);
        if (node.source) {
            node.macros = extendMacros(inherited, node.source->macros, arena_);
            instances_.addListed(node, mixins);
            for (const Composition::Slot& slot : node.source->slots) {
                givenSlots_.push(arena_.make(GivenSlot{&slot, &node}));
                givenByName_[ir::combine(ir::hashBytes(slot.name), node.number)] = givenSlots_.back();
            }
        } else {
            node.macros = inherited;
            if (Instance* instance = instances_.ofSlotType(node)) mixins.push(instance);
        }
        node.mixins = mixins.span();

        list_.clear();
        for (Instance* mixin : mixins)
            if (mixin->shader->listedIn != &node) addWithBases(*mixin, node);
        return arena_.copyOf<Instance*>(list_.span());
    }

    void addWithBases(Instance& instance, const Node& node) {
        instance.shader->listedIn = &node;
        for (Instance* base : instance.bases)
            if (base->shader->listedIn != &node) addWithBases(*base, node);
        list_.push(&instance);
    }

    Entry& makeEntry(Instance& instance, Node& node) {
        ++entryCount_;
        Entry& entry = *new (arena_.uninitialised<Entry>(1)) Entry{&instance, instance.fragment, &node};
        if (const size_t count = instance.fragment->slots.size()) entry.slots = arena_.array<FilledSlot>(count).data();
        return entry;
    }

    void appendToRoot(Entry& entry) {
        if (entry.position != ir::kNone) return;
        entry.position = static_cast<uint32_t>(rootEntries_.size());
        rootEntries_.push(&entry);
    }

    // Its own slots may hoist a mixin while it is being placed; that only moves it earlier.
    void placeInRoot(Instance& instance, bool inFull, Node* hoistedFrom) {
        Class& shader = *instance.shader;
        const bool isNew = !shader.rootEntry;
        if (isNew) {
            shader.rootEntry = &makeEntry(instance, *link_.root);
            shader.rootEntry->hoistedFrom = shader.inRootList ? nullptr : hoistedFrom;
            shader.rootEntry->hasStageMembers = true;
        }
        Entry& entry = *shader.rootEntry;
        const bool gainsOwnMembers = inFull && !entry.hasOwnMembers;
        entry.hasOwnMembers |= inFull;
        if (entry.slots) fillSlots(entry, isNew, gainsOwnMembers);
        appendToRoot(entry);
    }

    void placeInRootWithBases(Instance& instance, Node& hoistedFrom) {
        Instance& chosen = instance.shader->inRootList ? *instance.shader->inRootList : instance;
        const Entry* entry = chosen.shader->rootEntry;
        if (!entry || !entry->hasOwnMembers)
            for (Instance* base : chosen.bases) placeInRootWithBases(*base, hoistedFrom);
        placeInRoot(chosen, true, &hoistedFrom);
    }

    void hoist(Instance& instance, Node& from) {
        const Class& shader = *instance.shader;
        if (!instance.fragment->index.needsHoisting && !shader.needsFullImport) return;
        if (shader.rootEntry && instance.fragment->index.hasCloneMethods) {
            appendToRoot(*shader.rootEntry);
            Entry& clone = makeEntry(*shader.rootEntry->instance, *link_.root);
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

    void fillSlots(Entry& entry, bool stageSlots, bool ownSlots) {
        for (size_t i = 0; i < entry.fragment->slots.size(); ++i) {
            const ir::Slot& slot = entry.fragment->slots[i];
            if (slot.isStage ? stageSlots : ownSlots) entry.slots[i].elements = fill(entry, slot);
        }
    }

    std::span<Node*> fill(const Entry& holder, const ir::Slot& slot) {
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
        const std::span<Instance*> list = linearise(node);
        for (const Instance* instance : list)
            for (const ir::ClassIndex owner : instance->fragment->fullImports)
                if (Class* shader = link_.classes.find(instance->identityOf(owner))) shader->needsFullImport = true;

        ir::ArenaVector<Entry*> entries(arena_, list.size());
        for (Instance* instance : list) {
            Entry& entry = makeEntry(*instance, node);
            entry.hasOwnMembers = true;
            entry.position = static_cast<uint32_t>(entries.size());
            entries.push(&entry);
            if (entry.slots) fillSlots(entry, false, true);
            hoist(*instance, node);
        }
        node.entries = entries.span();
    }

    bool defaultsToItself(const Entry& holder, const ir::Slot& slot) {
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

    bool isWithinLimits(const Entry& holder, const ir::Slot& slot) {
        const bool isTooDeep = holder.node->depth >= kMaxCompositionDepth;
        if (isRunaway_ || (!isTooDeep && entryCount_ + nodeCount_ <= kMaxEntries)) return !isRunaway_;
        isRunaway_ = true;
        reportError(link_, codes::kLinkLimit, {&holder, slot.location},
                    isTooDeep ? fmt::format("slots are nested more than {} deep", kMaxCompositionDepth)
                              : fmt::format("the composition holds more than {} mixins", kMaxEntries));
        return false;
    }

    void reportNotArray(const Entry& holder, const ir::Slot& slot, const GivenSlot& given) {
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
        for (const Entry* entry : given.node->entries) {
            for (const ir::Slot& slot : entry->fragment->slots) {
                if (entry->has(slot.isStage) && !slot.isRootAlias) declared.push_back(slot.name.text);
                if (slot.name.text != name) continue;
                notes.push_back({slot.isRootAlias ? "this slot always stands for the root"
                                                  : "this 'stage' slot can only be filled at the root",
                                 locate(link_, {entry, slot.location})});
            }
        }
        const std::string closest = ir::closestName(name, declared);
        if (!closest.empty() && closest != name) notes.push_back({fmt::format("did you mean '{}'?", closest)});
        noteCompositionPath(link_, *given.node, notes);
        report(link_, {Severity::Warning, std::string(codes::kUnknownSlot),
                       fmt::format("no mixin here has a slot '{}', so its content is ignored", name),
                       locate(link_, *given.node, given.content->origin), std::move(notes)});
    }

    Link& link_;
    ir::Arena& arena_;
    Instances instances_;
    ir::ArenaVector<Entry*> rootEntries_{arena_, 128};
    ir::ArenaVector<Instance*> list_{arena_, 128};
    ir::ArenaVector<GivenSlot*> givenSlots_{arena_, 64};
    ir::HashTable<GivenSlot*> givenByName_{arena_, 64};
    uint32_t nodeCount_ = 0;
    uint32_t entryCount_ = 0;
    bool isRunaway_ = false;
};

}  // namespace

void buildTree(Link& link) {
    TreeBuilder(link).build();
}

}  // namespace spvmix::mixer
