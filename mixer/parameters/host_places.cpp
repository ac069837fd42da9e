#include "mixer/parameters/host_places.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "ir/codes.h"
#include "mixer/parameters/groups.h"
#include "mixer/state/limits.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

constexpr uint32_t kMaxHostSet = 255;
constexpr uint32_t kMaxHostBinding = 65535;

/// A texture and a sampler make one combined descriptor. Arrays without a size may be views of one table.
bool canShareBinding(const HostLayout::Resource* a, const HostLayout::Resource* b) {
    if (!a || !b) return false;
    const bool isPair =
        std::min(a->kind, b->kind) == ResourceKind::Sampler && std::max(a->kind, b->kind) == ResourceKind::Texture;
    return isPair || (a->count == 0 && b->count == 0);
}

}  // namespace

Note noteAt(const Composition::Origin& origin, std::string message) {
    return {std::move(message), origin ? *origin : SourceLocation()};
}

HostPlaces::HostPlaces(Link& link) : link_(link) {
    for (const HostGroup& each : link.options.hostLayout->groups) add(each);
}

const HostGroup* HostPlaces::groupFor(const LinkedVariable& parameter) const {
    const ir::ParameterGroup* block = blockOf(parameter);
    if (block && block->isShaderRecord) return nullptr;
    if (const HostPlace* listed = place(parameter.key)) return listed->group;
    // A stage has only one block of push constants, so the source's join the host's.
    if (pushConstants_ && block && block->isPushConstant && parameter.is(ir::VariableKind::Uniform))
        return pushConstants_;
    return group(groupOf(parameter));
}

void HostPlaces::add(const HostGroup& group) {
    const auto refuseIf = [&](bool isWrong, std::string_view fault) {
        if (isWrong) refuse(group.origin, fmt::format("the host's group '{}' {}", group.name, fault));
    };
    refuseIf(std::exchange(groups_[ir::hashBytes(group.name)], &group), "is listed twice");
    if (group.isPushConstant) {
        refuseIf(std::exchange(pushConstants_, &group), "cannot be push constants, as another group is");
        refuseIf(group.binding.has_value(), "is push constants, which have no binding");
    }
    refuseIf(!group.members.empty() && group.size == 0, "lists members, so it needs a size");
    refuseIf(group.size % 4 != 0 || group.size > kMaxBufferBytes, "needs a size that is a multiple of 4, up to 1 GiB");
    addMembers(group);
    if (!group.set) return refuseIf(!group.isPushConstant || !group.resources.empty(), "needs a set");
    if (*group.set > kMaxHostSet) return refuseIf(true, fmt::format("is past set {}", kMaxHostSet));

    const HostGroup*& owner = sets_[ir::combine(0, *group.set)];
    if (!owner || !isFixed(group)) owner = &group;
    if (const std::optional<uint32_t> binding = group.bufferBinding()) reserve(*binding, group.origin, {&group});
    for (const HostLayout::Resource& resource : group.resources) {
        addPlace(resource.key, resource.origin, {.group = &group, .resource = &resource});
        reserve(resource.binding, resource.origin, {.group = &group, .resource = &resource});
    }
}

void HostPlaces::addMembers(const HostGroup& group) {
    ir::ArenaVector<const HostLayout::Member*> lastFirst(link_.arena, group.members.size());
    for (const HostLayout::Member& member : group.members) lastFirst.push(&member);
    std::sort(lastFirst.begin(), lastFirst.end(),
              [](const auto* a, const auto* b) { return std::tie(a->offset, a) > std::tie(b->offset, b); });
    const HostLayout::Member* next = nullptr;
    for (const HostLayout::Member* member : lastFirst) {
        if (next && next->offset == member->offset) {
            refuse(next->origin,
                   fmt::format("the host puts '{}' and '{}' both at offset {}", member->key, next->key, next->offset));
        } else if (group.size != 0 && member->offset >= group.size) {
            refuse(member->origin,
                   fmt::format("the host puts '{}' past the {} bytes of '{}'", member->key, group.size, group.name));
        }
        addPlace(member->key, member->origin,
                 {.group = &group, .member = member, .end = next ? next->offset : group.size});
        next = member;
    }
}

void HostPlaces::addPlace(const std::string& key, const Composition::Origin& origin, const HostPlace& place) {
    if (std::exchange(places_[ir::hashBytes(key)], link_.arena.make(place)))
        refuse(origin, fmt::format("the host lists the key '{}' twice", key));
}

void HostPlaces::reserve(uint32_t binding, const Composition::Origin& origin, const HostPlace& place) {
    const auto nameAt = [](const HostPlace& at) { return at.resource ? at.resource->key : at.group->name; };
    const uint32_t set = place.group->set.value_or(0);
    if (binding > kMaxHostBinding)
        return refuse(origin, fmt::format("the host puts '{}' past binding {}", nameAt(place), kMaxHostBinding));
    const HostPlace* rival = std::exchange(bindings_[ir::combine(set, binding)], link_.arena.make(place));
    if (!rival || canShareBinding(rival->resource, place.resource)) return;
    refuse(origin, fmt::format("the host gives binding {} of set {} to both '{}' and '{}'", binding, set,
                               nameAt(*rival), nameAt(place)));
}

void HostPlaces::refuse(const Composition::Origin& origin, std::string message) {
    report(link_, makeError(ir::codes::kInvalidHostLayout, std::move(message), origin ? *origin : SourceLocation()));
}

}  // namespace spvmix::mixer
