#include "ir/reflection/transition/describe.h"

#include <fmt/core.h>

#include <algorithm>

namespace spvmix {

namespace {

std::string placeOf(const ShaderInterface::Binding& binding) {
    return binding.kind == BindingKind::PushConstant ? fmt::format("offset {}", binding.slot)
                                                     : fmt::format("set {} binding {}", binding.set, binding.slot);
}

std::string describe(const MemberChange& member) {
    if (member.change != Change::Retyped) return fmt::format("'{}' {}", member.name, nameOf(member.change));
    if (member.before->type == member.after->type)
        return fmt::format("'{}' moved from offset {} to {}", member.name, member.before->offset, member.after->offset);
    return fmt::format("'{}' changed from {} to {}", member.name, member.before->type, member.after->type);
}

std::string describe(const BindingChange& binding) {
    const std::string subject = fmt::format("{} '{}'", nameOf(binding.kind), binding.oldName);
    if (binding.change == Change::Renamed) return fmt::format("{} renamed to '{}'", subject, binding.name);
    if (binding.change == Change::Resized)
        return fmt::format("{} resized from {} to {} bytes", subject, binding.before->size, binding.after->size);
    if (binding.change != Change::Retyped) return fmt::format("{} {}", subject, nameOf(binding.change));

    const auto typeOf = [](const ShaderInterface::Binding& side) {
        return side.members.empty() ? side.type : "block" + side.type;
    };
    if (binding.before->type != binding.after->type)
        return fmt::format("{} changed from {} to {}", subject, typeOf(*binding.before), typeOf(*binding.after));
    const std::string from = placeOf(*binding.before), to = placeOf(*binding.after);
    return from == to ? subject + " retyped" : fmt::format("{} moved from {} to {}", subject, from, to);
}

void forEachStageChange(const Transition& transition, const auto& add) {
    for (const std::string& stage : transition.stagesAdded) add(fmt::format("stage '{}' added", stage));
    for (const std::string& stage : transition.stagesRemoved) add(fmt::format("stage '{}' removed", stage));
}

}  // namespace

std::string_view nameOf(BindingKind kind) {
    constexpr auto kNames = std::to_array<std::string_view>(
        {"uniform block", "storage buffer", "texture", "image", "sampler", "acceleration structure", "push constant"});
    return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(Change change) {
    constexpr auto kNames =
        std::to_array<std::string_view>({"kept", "added", "removed", "renamed", "resized", "retyped"});
    return kNames[static_cast<size_t>(change)];
}

std::string toText(const Transition& transition) {
    std::string text;
    forEachStageChange(transition, [&](const std::string& line) { text += line + "\n"; });
    for (const BindingChange& binding : transition.bindings) {
        if (binding.change == Change::Kept) continue;
        text += describe(binding) + "\n";
        for (const MemberChange& member : binding.members) {
            const ShaderInterface::Member& side = member.after ? *member.after : *member.before;
            text += "    " + describe(member);
            text +=
                member.change == Change::Retyped ? "\n" : fmt::format(": {} at offset {}\n", side.type, side.offset);
        }
    }
    return text;
}

// A member that moves, within its block or to another, is still set by the same name, so it is not stale.
std::map<std::string, std::string> ir::findStaleNames(const Transition& transition) {
    std::multimap<std::string_view, std::string_view> memberTypes;
    for (const BindingChange& binding : transition.bindings)
        if (binding.after && binding.kind == BindingKind::UniformBlock)
            for (const ShaderInterface::Member& member : binding.after->members)
                memberTypes.emplace(member.name, member.type);
    const auto survives = [&](const BindingChange& binding, const ShaderInterface::Member& member) {
        const auto [first, last] = memberTypes.equal_range(member.name);
        return binding.kind == BindingKind::UniformBlock &&
               std::any_of(first, last, [&](const auto& entry) { return entry.second == member.type; });
    };

    std::map<std::string, std::string> stale;
    for (const BindingChange& binding : transition.bindings) {
        if (!binding.before) continue;
        const bool isGone = binding.change == Change::Removed || binding.change == Change::Renamed;
        if (isGone || binding.before->type != binding.after->type) stale.emplace(binding.oldName, describe(binding));
        if (binding.change == Change::Removed && binding.kind == BindingKind::UniformBlock)
            for (const ShaderInterface::Member& member : binding.before->members)
                if (!survives(binding, member)) stale.emplace(member.name, describe(binding));
        for (const MemberChange& member : binding.members) {
            if (!member.before || survives(binding, *member.before)) continue;
            if (member.after && member.after->type == member.before->type) continue;
            const bool isWholeContent =
                binding.before->members.size() == 1 && binding.kind == BindingKind::StorageBuffer;
            stale.emplace(isWholeContent ? binding.oldName : member.name,
                          fmt::format("in {} '{}', {}", nameOf(binding.kind), binding.oldName, describe(member)));
        }
    }
    return stale;
}

std::string ir::summarise(const Transition& transition) {
    constexpr size_t kMaxMembers = 4;
    std::string summary;
    const auto add = [&](const std::string& part) { summary += (summary.empty() ? "" : "; ") + part; };
    forEachStageChange(transition, add);
    for (const BindingChange& binding : transition.bindings) {
        if (binding.change == Change::Kept) continue;
        // One new member moves all that follow it; those are only counted.
        std::string members;
        size_t shown = 0, moved = 0;
        for (const MemberChange& member : binding.members) {
            if (member.change == Change::Retyped && member.before->type == member.after->type) {
                ++moved;
            } else if (++shown <= kMaxMembers) {
                members += ", " + describe(member);
            }
        }
        if (shown > kMaxMembers) members += fmt::format(", {} more changed", shown - kMaxMembers);
        if (moved) members += fmt::format(", {} moved", moved);
        add(describe(binding) + (members.empty() ? "" : " (" + members.substr(2) + ")"));
    }
    return summary;
}

}  // namespace spvmix
