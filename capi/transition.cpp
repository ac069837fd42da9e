#include <spvmix/c/transition.h>
#include <spvmix/transition.h>

#include "capi/call.h"
#include "capi/handles.h"

namespace spvmix::capi {

static spvmix_binding_member convert(Mirror& mirror, const ShaderInterface::Member& member) {
    return {.name = mirror.text(member.name), .type = mirror.text(member.type), .offset = member.offset};
}

static spvmix_binding convert(Mirror& mirror, const ShaderInterface::Binding& binding) {
    return {.name = mirror.text(binding.name),
            .type = mirror.text(binding.type),
            .kind = numberOf(binding.kind),
            .set = binding.set,
            .slot = binding.slot,
            .size = binding.size,
            .members = mirror.list(binding.members),
            .member_count = binding.members.size()};
}

static spvmix_member_change convert(Mirror& mirror, const MemberChange& member) {
    return {.name = mirror.text(member.name),
            .change = numberOf(member.change),
            .before = mirror.maybe(member.before),
            .after = mirror.maybe(member.after)};
}

static spvmix_binding_change convert(Mirror& mirror, const BindingChange& binding) {
    return {.name = mirror.text(binding.name),
            .old_name = mirror.text(binding.oldName),
            .kind = numberOf(binding.kind),
            .change = numberOf(binding.change),
            .before = mirror.maybe(binding.before),
            .after = mirror.maybe(binding.after),
            .members = mirror.list(binding.members),
            .member_count = binding.members.size()};
}

static spvmix_stale_name convert(Mirror& mirror, const decltype(Transition::staleNames)::value_type& stale) {
    return {.name = mirror.text(stale.first), .reason = mirror.text(stale.second)};
}

static spvmix_transition convert(Mirror& mirror, const Transition& transition) {
    return {.bindings = mirror.list(transition.bindings),
            .binding_count = transition.bindings.size(),
            .stages_added = mirror.list(transition.stagesAdded),
            .stage_added_count = transition.stagesAdded.size(),
            .stages_removed = mirror.list(transition.stagesRemoved),
            .stage_removed_count = transition.stagesRemoved.size(),
            .stale_names = mirror.list(transition.staleNames),
            .stale_name_count = transition.staleNames.size(),
            .summary = mirror.text(transition.summary),
            .text = mirror.text(toText(transition)),
            .json = mirror.text(toJson(transition))};
}

}  // namespace spvmix::capi

using namespace spvmix;
using namespace spvmix::capi;

spvmix_status spvmix_transition_create(const spvmix_program* before, const spvmix_program* after,
                                       spvmix_transition** transition, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(transition, "transition");
        result = makeOwned(
            compare(required(before, "before").value.reflection(), required(after, "after").value.reflection()));
    });
}

void spvmix_transition_destroy(spvmix_transition* transition) {
    destroyOwned(transition);
}
