#include "tools/server/requests.h"

#include <fmt/core.h>
#include <spvmix/pack.h>

#include <algorithm>

#include "support/json/unlocated_json.h"
#include "tools/protocol/rpc.h"
#include "tools/protocol/values.h"

namespace spvmix::tools {
namespace {

using Kind = JsonValue::Kind;

constexpr size_t kMaxNameLength = 4096;
constexpr size_t kMaxParameters = 4096;

[[noreturn]] void refuse(std::string message) {
    throw Refusal{RpcError::InvalidParams, std::move(message)};
}

struct Field {
    std::string_view name;
    Kind kind;
};

std::string_view describe(Kind kind) {
    if (kind == Kind::Bool) return "true or false";
    if (kind == Kind::Number) return "a number";
    return kind == Kind::String ? "a string" : "an object";
}

void expectFields(const JsonValue& params, std::initializer_list<Field> fields) {
    if (params.kind == Kind::Array && !params.items.empty()) refuse("parameters go by name, in an object");
    for (size_t i = 0; i < params.items.size(); i += 2) {
        const std::string& name = params.items[i].text;
        const JsonValue& value = params.items[i + 1];
        const auto* field = std::find_if(fields.begin(), fields.end(), [&](const Field& f) { return f.name == name; });
        if (field == fields.end()) refuse(fmt::format("unknown parameter '{:.80}'", name));
        if (value.kind != field->kind) refuse(fmt::format("'{}' must be {}", name, describe(field->kind)));
        if (value.text.size() > kMaxNameLength || value.text.find('\0') != std::string::npos) {
            refuse(fmt::format("'{}' must have at most {} bytes, none of them zero", name, kMaxNameLength));
        }
    }
}

template <class T>
T accepted(std::string_view name, Result<T> result) {
    if (!result) refuse(fmt::format("in '{}': {}", name, result.diagnostics.front().message));
    return std::move(*result);
}

std::vector<Composition::Macro> readMacros(const JsonValue& params, std::vector<Composition::Macro> macros) {
    if (const JsonValue* given = findMember(params, "macros")) {
        // As text, a number would lose its spelling, which is the macro's value.
        JsonValue spelled = *given;
        for (JsonValue& item : spelled.items) item.kind = item.kind == Kind::Number ? Kind::String : item.kind;
        const Json json{{"macros", ir::withoutLocations(spelled)}};
        const Composition holder = accepted("macros", parseComposition(jsonText(json)));
        macros.insert(macros.end(), holder.macros.begin(), holder.macros.end());
    }
    return macros;
}

EffectParameters readParameters(const JsonValue& params, EffectParameters parameters) {
    const JsonValue* given = findMember(params, "parameters");
    if (!given) return parameters;
    if (given->items.size() / 2 > kMaxParameters) refuse(fmt::format("'parameters' has over {} keys", kMaxParameters));
    const EffectParameters parsed = accepted("parameters", parseEffectParameters(jsonText(*given)));
    for (size_t i = 0; i < given->items.size(); i += 2) {
        const std::string& key = given->items[i].text;
        if (const EffectValue* value = parsed.find(key)) parameters.set(key, *value);
    }
    return parameters;
}

Stage readStage(const JsonValue& params) {
    if (const std::optional<Stage> stage = stageNamed(textOf(params, "stage"))) return *stage;
    refuse("'stage' must name a stage, such as \"vertex\", \"fragment\" or \"compute\"");
}

}  // namespace

LinkRequest readLinkRequest(const JsonValue& params, const LoadOptions& defaults) {
    expectFields(params, {{"input", Kind::String},
                          {"composition", Kind::Object},
                          {"pass", Kind::String},
                          {"macros", Kind::Object},
                          {"parameters", Kind::Object},
                          {"setPerGroup", Kind::Bool},
                          {"supplyVertexStage", Kind::Bool},
                          {"noDemote", Kind::Bool},
                          {"fixedImageFormats", Kind::Bool},
                          {"hostLayout", Kind::Object},
                          {"packed", Kind::Bool}});
    LinkRequest request{.input = textOf(params, "input"), .isPacked = flagOf(params, "packed")};
    const JsonValue* composition = findMember(params, "composition");
    if (request.input.empty() == !composition) refuse("give either 'input' or 'composition'");
    if (composition) request.composition = accepted("composition", parseComposition(jsonText(*composition), "request"));
    request.load.pass = textOf(params, "pass");
    if (composition && !request.load.pass.empty()) refuse("'pass' goes with 'input'");
    request.load.macros = readMacros(params, defaults.macros);
    request.load.parameters = readParameters(params, defaults.parameters);
    request.link.setPerGroup = flagOf(params, "setPerGroup");
    request.link.supplyVertexStage = flagOf(params, "supplyVertexStage");
    request.link.noDemote = flagOf(params, "noDemote");
    request.link.fixedImageFormats = flagOf(params, "fixedImageFormats");
    if (const JsonValue* layout = findMember(params, "hostLayout"))
        request.hostLayout = accepted("hostLayout", parseHostLayout(jsonText(*layout), "request"));
    return request;
}

CompileRequest readCompileRequest(const JsonValue& params, const LoadOptions& defaults) {
    expectFields(params, {{"file", Kind::String}, {"shader", Kind::String}, {"macros", Kind::Object}});
    CompileRequest request{textOf(params, "file"), textOf(params, "shader"), readMacros(params, defaults.macros)};
    if (request.file.empty() == request.shader.empty()) refuse("give either 'file' or 'shader'");
    return request;
}

VariantRequest readVariantRequest(const JsonValue& params) {
    expectFields(params, {{"shader", Kind::String},
                          {"stage", Kind::String},
                          {"key", Kind::String},
                          {"macros", Kind::Object},
                          {"packed", Kind::Bool}});
    VariantRequest request{textOf(params, "shader"), readStage(params), textOf(params, "key"),
                           flagOf(params, "packed")};
    if (request.shader.empty()) refuse("give 'shader'");
    if (!findMember(params, "macros")) return request;
    if (findMember(params, "key")) refuse("give 'key' or 'macros', not both");
    request.key = variantKey(readMacros(params, {}));
    return request;
}

uint64_t readSubscriptionId(const JsonValue& params) {
    expectFields(params, {{"subscription", Kind::Number}});
    if (!findMember(params, "subscription")) refuse("give 'subscription'");
    return numberOf(params, "subscription");
}

void expectNoParams(const JsonValue& params) {
    expectFields(params, {});
}

}  // namespace spvmix::tools
