// Each difference becomes a choice as deep in the tree as it can, so the choices are independent and any mix of the
// materials' parts is a selection too.
#include "mixer/family/merge.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "mixer/family/align.h"
#include "support/stack.h"

namespace spvmix::mixer {

namespace {

using Members = std::vector<const Composition*>;
using MixinList = std::vector<const Composition::Mixin*>;  // Null stands for an element without mixins.

/// A shader's arguments tell its places apart only if some material has it twice.
Alignment alignMixins(const std::vector<MixinList>& lists) {
    std::unordered_set<std::string_view> repeated;
    for (const MixinList& list : lists) {
        if (list.size() < 2) continue;
        std::unordered_set<std::string_view> seen;
        for (const Composition::Mixin* mixin : list)
            if (mixin && !seen.insert(mixin->name).second) repeated.insert(mixin->name);
    }
    std::vector<std::vector<std::string>> kinds;
    for (const MixinList& list : lists) {
        kinds.emplace_back();
        for (const Composition::Mixin* mixin : list)
            kinds.back().push_back(!mixin ? "" : repeated.contains(mixin->name) ? mixin->text() : mixin->name);
    }
    return align(kinds);
}

/// The mixins that the members have at one place.
struct MixinColumn {
    std::vector<Composition> alternatives;
    std::vector<std::vector<size_t>> users;  // Parallel to them: the members that have each.
    std::unordered_map<std::string, size_t> indices;
    size_t userCount = 0;

    size_t add(const Composition::Mixin& mixin, size_t member) {
        const auto [index, isNew] = indices.emplace(mixin.text(), alternatives.size());
        if (isNew) alternatives.emplace_back().mixins.push_back(mixin);
        users.resize(alternatives.size());
        users[index->second].push_back(member);
        ++userCount;
        return index->second;
    }
};

/// What the members have in the slots of one name.
struct SlotFillings {
    std::vector<const Composition::Slot*> slots;
    std::vector<size_t> members;  // Parallel to them.
};

class Merger {
public:
    Merger(const MacroReaders& readers, const std::string& from) : readers_(readers), from_(from) {}

    Composition merge(const Members& members, bool isOptional, bool isRoot) {
        if (stack_.isLow()) return stack_.extend([&] { return merge(members, isOptional, isRoot); });
        std::vector<MixinList> lists;
        for (const Composition* member : members) {
            lists.emplace_back();
            for (const Composition::Mixin& mixin : member->mixins) lists.back().push_back(&mixin);
        }
        const Alignment alignment = alignMixins(lists);
        std::vector<MixinColumn> columns(alignment.columnCount);
        std::vector<size_t> picks(members.size());
        for (size_t m = 0; m < members.size(); ++m)
            for (size_t i = 0; i < lists[m].size(); ++i)
                picks[m] = columns[alignment.columns[m][i]].add(*lists[m][i], m);

        // Where the members have one mixin each, a slot that is filled for only one of those belongs to it.
        const bool isOneChoice = !isRoot && columns.size() == 1 && columns[0].userCount == members.size() &&
                                 (isOptional || columns[0].alternatives.size() > 1);
        Composition node;
        for (const SlotFillings& fillings : findFillings(members)) {
            const size_t pick = picks[fillings.members[0]];
            if (isOneChoice && std::ranges::all_of(fillings.members, [&](size_t m) { return picks[m] == pick; })) {
                columns[0].alternatives[pick].slots.push_back(mergeSlot(fillings, columns[0].users[pick].size()));
            } else {
                node.slots.push_back(mergeSlot(fillings, members.size()));
            }
        }
        // These come first, so that an alternative's own macros win.
        if (std::vector<Composition> sets = mergeMacros(members, columns); sets.size() == 1) {
            node.macros = std::move(sets[0].macros);
        } else {
            node.mixins.push_back(choose(std::move(sets)));
        }
        for (MixinColumn& column : columns) {
            if (column.userCount < members.size() || (isOneChoice && isOptional)) column.alternatives.emplace_back();
            node.mixins.push_back(column.alternatives.size() == 1 ? column.alternatives[0].mixins[0]
                                                                  : choose(std::move(column.alternatives)));
        }
        if (!isOptional || isOneChoice) return node;
        std::vector<Composition> alternatives(2);
        alternatives[0] = std::move(node);
        Composition optional;
        optional.mixins.push_back(choose(std::move(alternatives)));
        return optional;
    }

private:
    Composition::Mixin choose(std::vector<Composition> alternatives) const {
        Composition::Origin origin = alternatives[0].mixins.empty() ? nullptr : alternatives[0].mixins[0].origin;
        return {.origin = std::move(origin),
                .choice = std::make_shared<const Choice>(Choice{std::move(alternatives), {}, from_})};
    }

    static std::vector<SlotFillings> findFillings(const Members& members) {
        std::vector<SlotFillings> all;
        std::unordered_map<std::string_view, size_t> indices;
        for (size_t m = 0; m < members.size(); ++m) {
            for (const Composition::Slot& slot : members[m]->slots) {
                const auto [index, isNew] = indices.emplace(slot.name, all.size());
                SlotFillings& fillings = isNew ? all.emplace_back() : all[index->second];
                if (!fillings.members.empty() && fillings.members.back() == m) {
                    fillings.slots.back() = &slot;
                } else {
                    fillings.slots.push_back(&slot);
                    fillings.members.push_back(m);
                }
            }
        }
        return all;
    }

    /// `ownerCount` members could have filled it.
    Composition::Slot mergeSlot(const SlotFillings& fillings, size_t ownerCount) {
        const Composition::Slot& first = *fillings.slots[0];
        Composition::Slot merged{first.name, {}, false, first.origin};
        std::vector<MixinList> lists;
        for (const Composition::Slot* slot : fillings.slots) {
            merged.isArray |= slot->isArray;
            lists.emplace_back();
            for (const Composition& element : slot->elements)
                lists.back().push_back(element.mixins.empty() ? nullptr : element.mixins.data());
        }
        // One element, or none, is always one choice: the slot may be no array, and then has room for no more.
        const bool isSingle = std::ranges::all_of(lists, [](const MixinList& list) { return list.size() <= 1; });
        const Alignment alignment = isSingle ? Alignment{1} : alignMixins(lists);
        std::vector<Members> columns(alignment.columnCount);
        for (size_t m = 0; m < lists.size(); ++m)
            for (size_t i = 0; i < lists[m].size(); ++i)
                columns[isSingle ? 0 : alignment.columns[m][i]].push_back(&fillings.slots[m]->elements[i]);
        for (const Members& column : columns)
            if (!column.empty()) merged.elements.push_back(merge(column, column.size() < ownerCount, false));
        return merged;
    }

    using Macros = std::vector<const Composition::Macro*>;

    static std::string keyOf(const Composition::Macro& macro) { return macro.name + '\0' + macro.value + '\0'; }

    /// An alternative takes along the macros that it reads and always comes with, so it is never compiled without them.
    /// Returns each set of the other macros that a member has.
    std::vector<Composition> mergeMacros(const Members& members, std::vector<MixinColumn>& columns) const {
        std::vector<Macros> macros(members.size());
        std::unordered_map<std::string, std::unordered_set<size_t>> users, served;
        for (size_t m = 0; m < members.size(); ++m) {
            for (const Composition::Macro& macro : members[m]->macros) macros[m].push_back(&macro);
            macros[m] = effectiveMacros(std::move(macros[m]));
            for (const Composition::Macro* macro : macros[m]) users[keyOf(*macro)].insert(m);
        }
        for (MixinColumn& column : columns) {
            for (size_t i = 0; i < column.alternatives.size(); ++i) {
                Composition& alternative = column.alternatives[i];
                for (const Composition::Macro* macro : macros[column.users[i][0]]) {
                    const std::unordered_set<size_t>& having = users[keyOf(*macro)];
                    if (having.size() == members.size() ||
                        !readers_.contains({alternative.mixins[0].name, macro->name}) ||
                        !std::ranges::all_of(column.users[i], [&](size_t m) { return having.contains(m); }))
                        continue;
                    alternative.macros.push_back(*macro);
                    served[keyOf(*macro)].insert(column.users[i].begin(), column.users[i].end());
                }
            }
        }
        std::vector<Composition> sets;
        std::unordered_set<std::string> seen;
        for (size_t m = 0; m < members.size(); ++m) {
            Composition set;
            std::string setKey;
            for (const Composition::Macro* macro : macros[m]) {
                if (served[keyOf(*macro)].contains(m)) continue;
                set.macros.push_back(*macro);
                setKey += keyOf(*macro);
            }
            if (seen.insert(std::move(setKey)).second) sets.push_back(std::move(set));
        }
        return sets;
    }

    const MacroReaders& readers_;
    const std::string& from_;
    ir::StackGuard stack_;
};

}  // namespace

Composition mergeMaterials(std::span<const Composition* const> materials, const MacroReaders& readers,
                           const std::string& from) {
    Composition family = Merger(readers, from).merge({materials.begin(), materials.end()}, false, true);
    family.pass = materials[0]->pass;
    return family;
}

std::vector<const Composition::Macro*> effectiveMacros(std::vector<const Composition::Macro*> macros) {
    std::reverse(macros.begin(), macros.end());
    std::stable_sort(macros.begin(), macros.end(), [](auto* a, auto* b) { return a->name < b->name; });
    macros.erase(std::unique(macros.begin(), macros.end(), [](auto* a, auto* b) { return a->name == b->name; }),
                 macros.end());
    return macros;
}

}  // namespace spvmix::mixer
