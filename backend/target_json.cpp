// Reflection as JSON, with a target's bindings added.

#include <spvmix/internal/target_json.h>
#include <nlohmann/json.hpp>

#include "ir/types/stage_traits.h"
#include "support/json/printing.h"

namespace spvmix {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const TargetBinding& binding) {
    constexpr std::array kClassNames{"descriptor", "uniform_buffer", "storage_buffer",   "texture",
                                     "image",      "sampler",        "unordered_access", "buffer"};
    Json json;
    json["key"] = binding.key;
    if (!binding.samplerKey.empty()) json["samplerKey"] = binding.samplerKey;
    if (!binding.name.empty()) json["name"] = binding.name;
    json["class"] = kClassNames[static_cast<size_t>(binding.slotClass)];
    json["space"] = binding.space;
    json["slot"] = binding.slot;
    json["count"] = binding.count;
    return json;
}

Json describe(const TargetCode& code) {
    Json json;
    json["stages"] = Json::array();
    for (const ir::StageTraits& traits : ir::kStages) {
        if (code.stages & maskOf(traits.stage)) json["stages"].push_back(traits.name);
    }
    if (!code.entryPoint.empty()) json["entryPoint"] = code.entryPoint;
    json["bindings"] = Json::array();
    for (const TargetBinding& binding : code.bindings) json["bindings"].push_back(describe(binding));
    return json;
}

Json describe(Target target, std::span<const TargetCode> code) {
    return {{"target", nameOf(target)}, {"code", ir::listOf(code, [](const TargetCode& it) { return describe(it); })}};
}

}  // namespace

std::string backend::bindingsToJson(Target target, std::span<const TargetCode> code) {
    return ir::printed(describe(target, code));
}

std::string toJson(const Reflection& reflection, Target target, std::span<const TargetCode> code) {
    Json json = Json::parse(toJson(reflection));
    json.update(describe(target, code));
    return ir::printed(json);
}

}  // namespace spvmix
