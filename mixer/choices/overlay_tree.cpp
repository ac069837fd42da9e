// mixer/tree/build_tree.cpp for all selections at once: each function here is its namesake there, run for the
// selections `when`. A node is visited again for other selections if its holder has another place in those.
#include <unordered_set>

#include "mixer/choices/steps.h"
#include "mixer/state/limits.h"
#include "mixer/state/names.h"
#include "mixer/state/passes.h"
#include "mixer/state/report.h"
#include "mixer/tree/instances.h"
#include "mixer/tree/macros.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

class TreeOverlay {
public:
    explicit TreeOverlay(Link& link) : link_(link), choices_(*link.choices), instances_(link) {}

    void build() {
        for (Selector& selector : selectorsOf(choices_.composition)) {
            selectorIndex_[selector.key] = static_cast<uint32_t>(choices_.selectors.size());
            choices_.selectors.push_back({std::move(selector)});
        }
        ChoiceNode& root = choices_.nodes.emplace_back();
        link_.root = &root;
        give(root, choices_.composition, kAlways);
        findMacroSets(root, {{ir::MacroSet{}, kAlways}});
        const Linearised list = linearise(root, kAlways);
        for (const auto& [instance, when] : list) {
            classes_[instance->shader].isInRootList |= when;
            instance->shader->inRootList = instance;
        }
        for (const auto& [instance, when] : list) placeInRoot(*instance, true, nullptr, when);
        for (ChoiceNode& node : choices_.nodes) listEntries(node);
        order(root, kAlways);
        if (link_.errorCount) return;
        if (choices_.conditions.isExhausted()) {
            reportFaults(link_);
        } else {
            for (const ChoiceNode& node : choices_.nodes) warnOfUnknownSlots(node);
        }
    }

private:
    using Linearised = std::vector<Case<CompiledMixin*>>;
    using Seen = std::unordered_map<const MixinIdentity*, Condition>;

    struct ClassState {
        Condition isInRootList;
        Condition needsFullImport;
    };

    bool goesOn(Condition when) { return when && !hasFailed_ && choices_.conditions.step(); }

    /// Returns the selections in which the node is not left out.
    Condition give(ChoiceNode& node, const Composition& source, Condition when) {
        if (!node.source) node.source = &source;
        const Condition exists = source.mixins.empty() ? when : kNever;
        const Condition given = exists | addPart(node, source, when);
        node.isGiven |= given;
        return given;
    }

    /// Returns the selections in which it has a mixin.
    Condition addPart(ChoiceNode& node, const Composition& part, Condition when) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { return addPart(node, part, when); });
        if (!goesOn(when)) return kNever;
        node.parts.push_back({&part, when});
        Condition hasMixins;
        for (const Composition::Mixin& mixin : part.mixins) {
            node.listed.push_back({&mixin, when});
            if (!mixin.choice) {
                hasMixins = when;
            } else if (checkSelector(node, mixin)) {
                const std::vector<Composition>& alternatives = mixin.choice->alternatives;
                for (uint32_t i = 0; i < alternatives.size(); ++i)
                    hasMixins |= addPart(node, alternatives[i], when & picks(*mixin.choice, i));
            }
        }
        return hasMixins;
    }

    Condition picks(const Choice& choice, uint32_t alternative) {
        const uint32_t index = selectorIndex_[choice.key];
        return choices_.conditions.picks(index, choices_.selectors[index].count, alternative);
    }

    bool checkSelector(const Node& node, const Composition::Mixin& mixin) {
        const Choice& choice = *mixin.choice;
        LinkedSelector& selector = choices_.selectors[selectorIndex_[choice.key]];
        if (!selector.origin) selector.origin = mixin.origin;
        if (selector.count != 0 && selector.count == choice.alternatives.size() && selector.from == choice.from)
            return true;
        report(link_, makeError(codes::kBadSelector,
                                choice.alternatives.empty()
                                    ? fmt::format("choice '{}' has no alternatives", choice.key)
                                    : fmt::format("the choices that share the selector '{}' must have as many "
                                                  "alternatives, and take it from the same place",
                                                  choice.key),
                                locate(link_, node, mixin.origin)));
        return false;
    }

    void findMacroSets(ChoiceNode& node, std::vector<Case<ir::MacroSet>> sets) {
        for (const auto& [part, isThere] : node.parts) {
            if (part->macros.empty()) continue;
            const Condition defines = node.isRoot() ? isThere : isThere & node.isGiven;
            std::vector<Case<ir::MacroSet>> next;
            const auto add = [&](const ir::MacroSet& set, Condition when) {
                if (!goesOn(when)) return;
                for (Case<ir::MacroSet>& known : next)
                    if (known.value.hash == set.hash) return void(known.when |= when);
                next.push_back({set, when});
            };
            for (const Case<ir::MacroSet>& set : sets) {
                add(set.value, set.when - defines);
                if (set.when & defines) add(extendMacros(set.value, part->macros, link_.arena), set.when & defines);
            }
            sets = std::move(next);
            if (sets.size() > kMaxMacroSets) choices_.conditions.exhaust();
        }
        node.macroSets = std::move(sets);
    }

    Linearised linearise(ChoiceNode& node, Condition reached) {
        Linearised list;
        Seen seen;
        std::vector<CompiledMixin*> mixins(node.mixins.begin(), node.mixins.end());
        std::unordered_set<const CompiledMixin*> isListed(mixins.begin(), mixins.end());
        const auto add = [&](const Composition::Mixin* mixin, Condition when) {
            for (const Case<ir::MacroSet>& set : node.macroSets) {
                if (!goesOn(when & set.when)) continue;
                CompiledMixin* instance = fetch(mixin, node, set.value);
                if (!instance) continue;
                if (isListed.insert(instance).second) mixins.push_back(instance);
                addWithBases(*instance, when & set.when, seen, list);
            }
        };
        for (const auto& [mixin, when] : node.listed) {
            if (mixin->choice) {
                noteReached(*mixin->choice, reached & when);
            } else {
                add(mixin, reached & when);
            }
        }
        if (!node.isRoot()) add(nullptr, reached - node.isGiven);
        node.mixins = link_.arena.copyOf<CompiledMixin*>(mixins);
        hasFailed_ = link_.errorCount != 0;
        return list;
    }

    /// A null `mixin` stands for the type of the node's slot.
    CompiledMixin* fetch(const Composition::Mixin* mixin, ChoiceNode& node, const ir::MacroSet& macros) {
        const auto [known, isNew] =
            fetched_.try_emplace(ir::combine(reinterpret_cast<uintptr_t>(mixin), node.number, macros.hash));
        if (!isNew) return known->second;
        node.macros = macros;
        CompiledMixin* instance = mixin ? instances_.ofListed(*mixin, node) : instances_.ofSlotType(node);
        return known->second = instance ? firstAlike(*instance) : nullptr;
    }

    /// Each set of macros gives instances of its own, even of the shaders that read none of them.
    CompiledMixin* firstAlike(CompiledMixin& instance) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { return firstAlike(instance); });
        if (const auto known = alike_.find(&instance); known != alike_.end()) return known->second;
        ir::Hash content = ir::combine(instance.shader->identity, reinterpret_cast<uintptr_t>(instance.fragment));
        for (CompiledMixin*& base : instance.bases) {
            base = firstAlike(*base);
            content = ir::combine(content, reinterpret_cast<uintptr_t>(base));
        }
        return alike_[&instance] = byContent_.try_emplace(content, &instance).first->second;
    }

    void noteReached(const Choice& choice, Condition when) {
        if (!when || link_.errorCount) return;
        LinkedSelector& selector = choices_.selectors[selectorIndex_[choice.key]];
        selector.picked.resize(selector.count);
        for (uint32_t i = 0; i < selector.count; ++i) {
            if (choice.alternatives[i].mixins.empty()) continue;
            selector.picked[i].value = &choice.alternatives[i];
            selector.picked[i].when |= when & picks(choice, i);
        }
    }

    void addWithBases(CompiledMixin& instance, Condition when, Seen& seen, Linearised& list) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { addWithBases(instance, when, seen, list); });
        const bool isNew = !seen.contains(instance.shader);
        when = addNew(seen[instance.shader], when);
        if (!goesOn(when)) return;
        for (CompiledMixin* base : instance.bases) addWithBases(*base, when, seen, list);
        if (isNew) return list.push_back({&instance, when});
        appendCase(list, &instance, when);
    }

    ChoiceEntry& makeEntry(CompiledMixin& instance, ChoiceNode& node) {
        if (choices_.entries.size() + choices_.nodes.size() > kMaxEntries) choices_.conditions.exhaust();
        ChoiceEntry& entry = choices_.entries.emplace_back(ChoiceEntry{{&instance, instance.fragment, &node}});
        if (const size_t count = instance.fragment->slots.size())
            entry.slots = link_.arena.array<FilledSlot>(count).data();
        return entry;
    }

    ChoiceEntry& entryOf(CompiledMixin& instance, ChoiceNode& node) {
        ChoiceEntry*& entry = node.byClass[instance.shader->identity];
        if (!entry) entry = &makeEntry(instance, node);
        return *entry;
    }

    /// Whether the entry can stand for the instance.
    bool checkSameCode(const ChoiceEntry& entry, const CompiledMixin& instance) {
        if (entry.fragment == instance.fragment) return true;
        reportError(link_, codes::kChoiceConflict, {&entry, entry.fragment->location},
                    fmt::format("the alternatives need '{}' in one place, but with different values of the macros "
                                "that it reads",
                                textOf(instance)));
        return false;
    }

    static void place(ChoiceEntry& entry, Condition when) {
        std::vector<Case<ChoiceEntry*>>& placings = overlayOf(*entry.node).placings;
        if (!entry.placed) placings.push_back({&entry, when});
        const bool wasPlaced = bool(entry.placed);
        when = addNew(entry.placed, when);
        if (wasPlaced) appendCase(placings, &entry, when);
    }

    void placeInRoot(CompiledMixin& instance, bool inFull, Node* hoistedFrom, Condition when) {
        if (!goesOn(when)) return;
        MixinIdentity& shader = *instance.shader;
        ChoiceEntry& entry = entryOf(instance, overlayOf(*link_.root));
        if (!std::exchange(shader.rootEntry, &entry)) entry.hoistedFrom = shader.inRootList ? nullptr : hoistedFrom;
        const Condition isNew = addNew(entry.stageMembers, when);
        if (isNew && !checkSameCode(entry, instance)) return;
        entry.hasStageMembers = true;
        entry.hasOwnMembers |= inFull;
        fillSlots(entry, isNew, inFull ? addNew(entry.ownMembers, when) : kNever);
        place(entry, when);
    }

    void placeInRootWithBases(CompiledMixin& instance, Node& from, Condition when) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { placeInRootWithBases(instance, from, when); });
        if (!goesOn(when)) return;
        MixinIdentity& shader = *instance.shader;
        const auto placeAs = [&](CompiledMixin& chosen, Condition where) {
            const Condition own = shader.rootEntry ? overlayOf(*shader.rootEntry).ownMembers : kNever;
            for (CompiledMixin* base : chosen.bases) placeInRootWithBases(*base, from, where - own);
            placeInRoot(chosen, true, &from, where);
        };
        const Condition asListed = shader.inRootList == &instance ? kNever : when & classes_[&shader].isInRootList;
        if (asListed) placeAs(*shader.inRootList, asListed);
        placeAs(instance, when - asListed);
    }

    void hoist(CompiledMixin& instance, Node& from, Condition when) {
        const MixinIdentity& shader = *instance.shader;
        const ClassState state = classes_[&shader];
        if (!instance.fragment->index.needsHoisting) when = when & state.needsFullImport;
        const Condition again = shader.rootEntry ? when & overlayOf(*shader.rootEntry).stageMembers : kNever;
        if (again && instance.fragment->index.hasCloneMethods) {
            place(overlayOf(*shader.rootEntry), again);
            ChoiceEntry& clone = makeEntry(*shader.rootEntry->instance, overlayOf(*link_.root));
            clone.isClone = true;
            clone.hoistedFrom = &from;
            clone.stageMembers = again;
            place(clone, again);
        }
        const Condition inFull = when & (state.isInRootList | state.needsFullImport);
        placeInRootWithBases(instance, from, inFull);
        placeInRoot(instance, false, &from, when - inFull);
    }

    void fillSlots(ChoiceEntry& entry, Condition stageSlots, Condition ownSlots) {
        for (size_t i = 0; i < entry.fragment->slots.size(); ++i) {
            const ir::Slot& slot = entry.fragment->slots[i];
            const Condition when = slot.isStage ? stageSlots : ownSlots;
            if (!goesOn(when)) continue;
            FilledSlot& filled = entry.slots[i];
            if (slot.isRootAlias) {
                filled.elements = {&link_.root, 1};
            } else if (entry.node->depth >= kMaxCompositionDepth) {
                choices_.faults |= when;
                choices_.conditions.exhaust();
            } else {
                if (filled.elements.empty()) filled.elements = makeChildren(entry, slot);
                for (Node* child : filled.elements) buildChild(overlayOf(*child), when & overlayOf(*child).exists);
            }
        }
    }

    std::span<Node*> makeChildren(ChoiceEntry& holder, const ir::Slot& slot) {
        const ChoiceNode& parent = overlayOf(*holder.node);
        std::vector<Node*> children;
        const auto childAt = [&](size_t index) -> ChoiceNode& {
            if (index < children.size()) return overlayOf(*children[index]);
            const auto number = static_cast<uint32_t>(choices_.nodes.size());
            ChoiceNode& child = choices_.nodes.emplace_back(ChoiceNode{{.number = number,
                                                                        .depth = parent.depth + 1,
                                                                        .holder = &holder,
                                                                        .slot = &slot,
                                                                        .element = static_cast<uint32_t>(index)}});
            children.push_back(&child);
            return child;
        };
        if (!slot.isArray) childAt(0);

        Condition isReplaced = parent.isRoot() ? kNever : kAlways - parent.isGiven;
        std::vector<Case<const Composition::Slot*>> given;
        for (auto part = parent.parts.rbegin(); part != parent.parts.rend(); ++part)
            for (auto content = part->value->slots.rbegin(); content != part->value->slots.rend(); ++content)
                if (content->name == slot.name.text) given.push_back({&*content, addNew(isReplaced, part->when)});
        for (auto content = given.rbegin(); content != given.rend(); ++content) {
            claimed_.insert(content->value);
            for (size_t i = 0; i < content->value->elements.size(); ++i) {
                ChoiceNode& child = childAt(slot.isArray ? i : 0);
                const Condition before = child.isGiven;
                isCrowded_[&child] |= before & give(child, content->value->elements[i], content->when);
            }
        }
        for (Node* node : children) {
            ChoiceNode& child = overlayOf(*node);
            if (slot.isArray) child.exists = child.isGiven;
            findMacroSets(child, parent.macroSets);
        }
        return link_.arena.copyOf<Node*>(children);
    }

    void buildChild(ChoiceNode& node, Condition reached) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { buildChild(node, reached); });
        if (!goesOn(reached)) return;
        choices_.faults |= reached & isCrowded_[&node];
        const Linearised list = linearise(node, reached);
        for (const auto& [instance, when] : list)
            for (const ir::ClassIndex owner : instance->fragment->fullImports)
                if (const MixinIdentity* shader = link_.classes.find(instance->identityOf(owner)))
                    classes_[shader].needsFullImport |= when;
        for (const auto& [instance, when] : list) {
            ChoiceEntry& entry = entryOf(*instance, node);
            if (!checkSameCode(entry, *instance)) continue;
            entry.hasOwnMembers = true;
            entry.ownMembers |= when;
            place(entry, when);
            fillSlots(entry, kNever, when);
            hoist(*instance, node, when);
        }
    }

    void listEntries(ChoiceNode& node) {
        ir::ArenaVector<NodeMixin*> entries(link_.arena, node.placings.size());
        for (uint32_t i = 0; i < node.placings.size(); ++i) {
            ChoiceEntry& entry = *node.placings[i].value;
            entry.positions.push_back({i, node.placings[i].when});
            if (entry.position != ir::kNone) continue;
            entry.position = static_cast<uint32_t>(entries.size());
            entries.push(&entry);
        }
        node.entries = entries.span();
    }

    void order(const ChoiceNode& node, Condition reached) {
        if (link_.stack.isLow()) return link_.stack.extend([&] { order(node, reached); });
        for (const auto& [entry, when] : node.placings)
            if (goesOn(when & reached)) choices_.merged.push_back({entry, when & reached});
        for (const auto& [entry, when] : node.placings) {
            if (!(when & reached)) continue;
            for (const FilledSlot& slot : std::span(entry->slots, entry->fragment->slots.size()))
                for (Node* child : slot.elements)
                    if (!child->isRoot()) order(overlayOf(*child), when & reached);
        }
    }

    void warnOfUnknownSlots(const ChoiceNode& node) {
        for (const auto& part : node.parts) {
            for (const Composition::Slot& slot : part.value->slots) {
                if (claimed_.contains(&slot) || node.placings.empty()) continue;
                std::vector<std::string_view> declared;
                for (const NodeMixin* entry : node.entries)
                    for (const ir::Slot& other : entry->fragment->slots)
                        if (entry->has(other.isStage) && !other.isRootAlias) declared.push_back(other.name.text);
                Diagnostic warning = makeWarning(
                    codes::kUnknownSlot,
                    fmt::format("no mixin here has a slot '{}' in any selection, so its content is ignored", slot.name),
                    locate(link_, node, slot.origin));
                suggestClosest(warning, slot.name, declared);
                report(link_, std::move(warning));
            }
        }
    }

    static constexpr size_t kMaxMacroSets = 256;

    Link& link_;
    Choices& choices_;
    Instances instances_;
    std::unordered_map<std::string, uint32_t> selectorIndex_;
    std::unordered_map<const MixinIdentity*, ClassState> classes_;
    std::unordered_map<const Node*, Condition> isCrowded_;  // Its slot is no array, but is given several elements.
    std::unordered_set<const Composition::Slot*> claimed_;
    std::unordered_map<ir::Hash, CompiledMixin*> fetched_;
    std::unordered_map<ir::Hash, CompiledMixin*> byContent_;
    std::unordered_map<const CompiledMixin*, CompiledMixin*> alike_;
    bool hasFailed_ = false;
};

}  // namespace

void overlayTree(Link& link) {
    link.diagnostics.clear();
    link.errorCount = 0;
    link.classes = {link.arena, 512};
    link.choices = std::make_shared<Choices>(link);
    TreeOverlay(link).build();
}

}  // namespace spvmix::mixer
