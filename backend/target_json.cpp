// Reflection as JSON, with a target's bindings added.

#include <spvmix/internal/target_json.h>
#include <nlohmann/json.hpp>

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
    for (unsigned stage = 0; stage <= static_cast<unsigned>(Stage::Compute); ++stage) {
        if (code.stages >> stage & 1U) json["stages"].push_back(nameOf(static_cast<Stage>(stage)));
    }
    if (!code.entryPoint.empty()) json["entryPoint"] = code.entryPoint;
    json["bindings"] = Json::array();
    for (const TargetBinding& binding : code.bindings) json["bindings"].push_back(describe(binding));
    return json;
}

}  // namespace

std::string backend::bindingsToJson(Target target, std::span<const TargetCode> code) {
    Json added;
    added["target"] = nameOf(target);
    added["code"] = Json::array();
    for (const TargetCode& element : code) added["code"].push_back(describe(element));
    return ir::printed(added);
}

std::string toJson(const Reflection& reflection, Target target, std::span<const TargetCode> code) {
    // Joining the two objects as text saves parsing the larger one.
    std::string text = toJson(reflection);
    text.erase(text.find_last_not_of(" \n", text.rfind('}') - 1) + 1);
    return text + ',' + backend::bindingsToJson(target, code).substr(1);
}

}  // namespace spvmix
