#include <spvmix/transition.h>

#include <nlohmann/json.hpp>

#include "support/json/printing.h"

namespace spvmix {

namespace {

using Json = nlohmann::ordered_json;

void addSide(Json& object, const std::string& side, const std::optional<ShaderInterface::Member>& member) {
    if (!member) return;
    object[side + "Type"] = member->type;
    object[side + "Offset"] = member->offset;
}

void addSide(Json& object, const std::string& side, const std::optional<ShaderInterface::Binding>& binding) {
    if (!binding) return;
    if (binding->kind <= BindingKind::StorageBuffer) object[side + "Size"] = binding->size;
    if (!binding->type.empty()) object[side + "Type"] = binding->type;
    if (binding->kind == BindingKind::PushConstant) {
        object[side + "Offset"] = binding->slot;
    } else {
        object[side + "Set"] = binding->set;
        object[side + "Binding"] = binding->slot;
    }
}

Json jsonOf(const BindingChange& binding) {
    Json object{{"kind", nameOf(binding.kind)},
                {"change", nameOf(binding.change)},
                {"name", binding.name},
                {"oldName", binding.oldName}};
    addSide(object, "old", binding.before);
    addSide(object, "new", binding.after);
    Json members = Json::array();
    for (const MemberChange& member : binding.members) {
        members.push_back({{"name", member.name}, {"change", nameOf(member.change)}});
        addSide(members.back(), "old", member.before);
        addSide(members.back(), "new", member.after);
    }
    object["members"] = std::move(members);
    return object;
}

}  // namespace

std::string toJson(const Transition& transition) {
    Json bindings = Json::array();
    for (const BindingChange& binding : transition.bindings) bindings.push_back(jsonOf(binding));
    const Json whole{{"bindings", std::move(bindings)},
                     {"stagesAdded", transition.stagesAdded},
                     {"stagesRemoved", transition.stagesRemoved},
                     {"staleNames", transition.staleNames},
                     {"summary", transition.summary}};
    return ir::printed(whole);
}

}  // namespace spvmix
