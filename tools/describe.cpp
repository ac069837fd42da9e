#include <fmt/format.h>
#include <spvmix/describe.h>

#include <nlohmann/json.hpp>

#include "support/json/printing.h"

namespace spvmix {
namespace {
namespace described {

using Json = nlohmann::ordered_json;
using ir::listOf;
using ir::printed;

Json texts(const std::vector<NamedText>& all) {
    Json json = Json::object();
    for (const NamedText& text : all) json[text.name] = text.value;
    return json;
}

Json field(const BlockField& it) {
    Json json{{"name", it.name}, {"type", it.type}};
    if (it.isInput || it.isOutput) json["direction"] = !it.isOutput ? "in" : it.isInput ? "inout" : "out";
    if (!it.semantic.empty()) json["semantic"] = it.semantic;
    if (!it.defaultValue.empty()) json["default"] = it.defaultValue;
    return json;
}

/// A float's shortest digits, so that 0.1f does not show as 0.10000000149011612.
Json number(double value) {
    const bool isFloat = std::fabs(value) <= FLT_MAX && static_cast<float>(value) == value;
    if (!std::isfinite(value)) return nullptr;
    return Json::parse(isFloat && std::trunc(value) != value ? fmt::format("{}", static_cast<float>(value))
                                                             : fmt::format("{}", value));
}

Json property(const Property& it) {
    constexpr std::array kScopes{"material", "hidden", "global"};
    Json json{{"key", it.key},
              {"displayName", it.displayName},
              {"type", it.type},
              {"scope", kScopes.at(static_cast<size_t>(it.scope))}};
    if (it.isResource) json["resource"] = true;
    if (it.isColour) json["colour"] = true;
    if (!it.defaultValue.empty()) json["default"] = listOf(it.defaultValue, number);
    for (const Property::Attribute& attribute : it.attributes) {
        json["attributes"].push_back({{"name", attribute.name}, {"arguments", attribute.arguments}});
    }
    return json;
}

Json keyword(const Keyword& it) {
    return {{"name", it.name}, {"values", it.values}};
}

Json step(const PassStep& it) {
    Json json{{it.isPoint ? "point" : "block", it.name}};
    for (const PassStep::Rename& rename : it.renames) json["renames"][rename.field] = rename.name;
    return json;
}

Json templatePass(const TemplatePass& it) {
    return {{"name", it.name},
            {"tags", texts(it.tags)},
            {"state", texts(it.state.entries())},
            {"vertex", listOf(it.vertex, step)},
            {"fragment", listOf(it.fragment, step)}};
}

Json point(const CustomizationPoint& it, const std::vector<TemplateDescription::Site>& sites) {
    Json json{{"name", it.name}, {"fields", listOf(it.fields, field)}, {"sites", Json::array()}};
    for (const TemplateDescription::Site& site : sites) {
        if (site.point != it.name) continue;
        json["sites"].push_back({{"pass", site.pass},
                                 {"stage", nameOf(site.stage)},
                                 {"available", listOf(site.available, field)},
                                 {"wanted", listOf(site.wanted, field)}});
    }
    return json;
}

Json pass(const ShaderDescription& shader, const ShaderDescription::Pass& it) {
    Json json{{"name", it.info->name},
              {"template", it.info->templateName},
              {"selector", selectorOf(shader, it)},
              {"tags", texts(it.info->tags)},
              {"state", texts(it.info->state.entries())},
              {"blocks", it.blocks},
              {"droppedBlocks", it.droppedBlocks}};
    if (!it.program) return json;
    json["reflection"] = Json::parse(toJson(it.program->reflection()));
    json["reflection"].erase("pass");
    return json;
}

std::string line(std::string_view title, const std::vector<std::string>& items, std::string_view separator) {
    return items.empty() ? "" : fmt::format("  {:<9}{}\n", title, fmt::join(items, separator));
}

std::vector<std::string> assignments(const std::vector<NamedText>& all) {
    std::vector<std::string> items;
    items.reserve(all.size());
    for (const NamedText& text : all) items.push_back(text.name + " = " + text.value);
    return items;
}

}  // namespace described
}  // namespace

std::string toJson(const ShaderDescription& shader) {
    using namespace described;
    Json json{{"name", shader.name},
              {"passes", listOf(shader.passes, [&](const auto& it) { return pass(shader, it); })},
              {"properties", listOf(shader.properties, property)},
              {"keywords", listOf(shader.keywords, keyword)}};
    if (!shader.fallback.empty()) json["fallback"] = shader.fallback;
    return printed(json);
}

std::string toJson(const TemplateDescription& description) {
    using namespace described;
    const Template& it = *description.configured;
    const auto setting = [](const TemplateSetting& one) {
        return Json{{"name", one.name}, {"type", one.type}, {"default", one.defaultValue}};
    };
    return printed({{"name", it.name},
                    {"settings", listOf(description.settings, setting)},
                    {"tags", texts(it.tags)},
                    {"state", texts(it.state.entries())},
                    {"passes", listOf(it.passes, templatePass)},
                    {"omittedPasses", it.omittedPasses},
                    {"points", listOf(it.points, [&](const auto& one) { return point(one, description.sites); })}});
}

std::string toJson(const BlockDescription& block) {
    using namespace described;
    Json stages = Json::array();
    for (const Stage stage : {Stage::Vertex, Stage::Fragment}) {
        if ((block.stages & maskOf(stage)) != 0) stages.push_back(nameOf(stage));
    }
    return printed({{"name", block.name},
                    {"stages", stages},
                    {"alwaysKept", block.isAlwaysKept},
                    {"fields", listOf(block.fields, field)},
                    {"properties", listOf(block.properties, property)},
                    {"keywords", listOf(block.keywords, keyword)}});
}

std::string toText(const ShaderDescription::Pass& pass) {
    using namespace described;
    const PassInfo& info = *pass.info;
    return fmt::format("Pass {}.{} of {}\n", info.templateName, info.name, info.surface) +
           line("tags", assignments(info.tags), "; ") + line("state", assignments(info.state.entries()), "; ") +
           line("runs", pass.blocks, ", ") + line("drops", pass.droppedBlocks, ", ");
}

std::string selectorOf(const ShaderDescription& shader, const ShaderDescription::Pass& pass) {
    const PassInfo& info = *pass.info;
    return shader.findPass(info.name) == &pass ? info.name : info.templateName + "." + info.name;
}

}  // namespace spvmix
