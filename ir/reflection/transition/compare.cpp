// Bindings are paired by kind and name; of those left over, two that differ only in name are a renaming.
#include <spvmix/transition.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "ir/reflection/transition/describe.h"

namespace spvmix {

namespace {

using Binding = ShaderInterface::Binding;
using Member = ShaderInterface::Member;

/// Makes names unique by numbering their repeats.
class Numberer {
public:
    std::string operator()(const std::string& name) {
        const uint32_t use = ++uses_[name];
        return use == 1 ? name : name + "#" + std::to_string(use);
    }

private:
    std::map<std::string, uint32_t> uses_;
};

std::vector<std::string> stagesOnlyIn(const ShaderInterface& one, const ShaderInterface& other) {
    std::multiset<std::string> unmatched(other.stages.begin(), other.stages.end());
    std::vector<std::string> stages;
    Numberer number;
    for (const std::string& stage : one.stages) {
        std::string name = number(stage);
        if (const auto match = unmatched.find(stage); match != unmatched.end()) {
            unmatched.erase(match);
        } else {
            stages.push_back(std::move(name));
        }
    }
    return stages;
}

// Stages may each declare only the start of a block, so the longest declaration stands for it.
std::vector<Binding> mergeAcrossStages(const ShaderInterface& whole, BindingKind kind) {
    std::vector<Binding> merged;
    std::map<std::tuple<std::string, uint32_t, uint32_t>, size_t> places;
    Numberer number;
    for (const Binding& binding : whole.bindings) {
        if (binding.kind != kind) continue;
        const auto [place, isNew] = places.try_emplace({binding.name, binding.set, binding.slot}, merged.size());
        if (isNew) {
            merged.push_back(binding);
            merged.back().name = number(binding.name);
        } else if (Binding& known = merged[place->second]; binding.size > known.size) {
            known.size = binding.size;
            known.members = binding.members;
        }
    }
    for (Binding& binding : merged) {
        Numberer numberMember;
        for (Member& member : binding.members) member.name = numberMember(member.name);
    }
    return merged;
}

template <class Item>
std::map<std::string_view, const Item*> byName(const std::vector<Item>& items) {
    std::map<std::string_view, const Item*> named;
    for (const Item& item : items) named.emplace(item.name, &item);
    return named;
}

std::vector<MemberChange> compareMembers(const Binding& before, const Binding& after) {
    const auto had = byName(before.members), has = byName(after.members);
    std::vector<MemberChange> changes;
    for (const Member& member : after.members) {
        const auto old = had.find(member.name);
        if (old == had.end()) {
            changes.push_back({member.name, Change::Added, std::nullopt, member});
        } else if (*old->second != member) {
            changes.push_back({member.name, Change::Retyped, *old->second, member});
        }
    }
    for (const Member& member : before.members)
        if (!has.contains(member.name)) changes.push_back({member.name, Change::Removed, member, std::nullopt});
    return changes;
}

bool isInterchangeable(const Binding& a, const Binding& b) {
    return std::tie(a.set, a.slot, a.size, a.type, a.members) == std::tie(b.set, b.slot, b.size, b.type, b.members);
}

BindingChange pairUp(const Binding& before, const Binding& after) {
    const Change change = before.name != after.name          ? Change::Renamed
                          : isInterchangeable(before, after) ? Change::Kept
                          : before.size != after.size        ? Change::Resized
                                                             : Change::Retyped;
    return {after.kind, change, after.name, before.name, before, after, compareMembers(before, after)};
}

void compareBindings(const std::vector<Binding>& before, const std::vector<Binding>& after,
                     std::vector<BindingChange>& changes) {
    const auto had = byName(before), has = byName(after);
    std::vector<const Binding*> orphans;
    for (const Binding& binding : before)
        if (!has.contains(binding.name)) orphans.push_back(&binding);

    for (const Binding& binding : after) {
        if (const auto old = had.find(binding.name); old != had.end()) {
            changes.push_back(pairUp(*old->second, binding));
            continue;
        }
        const auto twin = std::find_if(orphans.begin(), orphans.end(),
                                       [&](const Binding* old) { return isInterchangeable(*old, binding); });
        if (twin == orphans.end()) {
            changes.push_back({binding.kind, Change::Added, binding.name, binding.name, std::nullopt, binding});
        } else {
            changes.push_back(pairUp(**twin, binding));
            orphans.erase(twin);
        }
    }
    for (const Binding* old : orphans)
        changes.push_back({old->kind, Change::Removed, old->name, old->name, *old, std::nullopt});
}

}  // namespace

Transition compare(const ShaderInterface& before, const ShaderInterface& after) {
    Transition transition{.stagesAdded = stagesOnlyIn(after, before), .stagesRemoved = stagesOnlyIn(before, after)};
    for (uint8_t number = 0; number <= static_cast<uint8_t>(BindingKind::PushConstant); ++number) {
        const auto kind = static_cast<BindingKind>(number);
        compareBindings(mergeAcrossStages(before, kind), mergeAcrossStages(after, kind), transition.bindings);
    }
    transition.staleNames = ir::findStaleNames(transition);
    transition.summary = ir::summarise(transition);
    return transition;
}

Transition compare(const Reflection& before, const Reflection& after) {
    return compare(interfaceOf(before), interfaceOf(after));
}

}  // namespace spvmix
