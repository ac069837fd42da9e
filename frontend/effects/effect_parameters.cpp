// Parameter sets, and how they are read from JSON and from a command line.
#include <spvmix/effect_parameters.h>

#include <nlohmann/json.hpp>

#include "frontend/effects/codes.h"
#include "frontend/effects/values.h"
#include "frontend/source/source_file.h"
#include "ir/composition/literal.h"
#include "support/ascii.h"
#include "support/errors.h"
#include "support/json/located_json.h"
#include "support/stack.h"

namespace spvmix {
namespace {

using Json = nlohmann::ordered_json;
using frontend::codes::kBadParameters;

/// Room for a composition of the greatest depth, which takes three levels a node.
constexpr size_t kMaxJsonDepth = 800;

/// Asked first, since nlohmann's own tree recurses as it grows.
bool isTooDeep(std::string_view text) {
    ir::JsonValue ignored;
    const std::optional<ir::JsonFault> fault = ir::parseJson(text, kMaxJsonDepth, ignored);
    return fault && fault->isTooDeep;
}

SourceLocation locateByte(std::string_view file, std::string_view text, size_t offset) {
    offset = std::min(offset, text.size());
    const std::string_view before = text.substr(0, offset);
    const size_t lineStart = before.rfind('\n') + 1;
    const auto line = static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n') + 1);
    const std::string_view lineText = text.substr(lineStart, text.find('\n', lineStart) - lineStart);
    return {std::string(file), line, static_cast<uint32_t>(offset - lineStart + 1), 1, std::string(lineText)};
}

Result<Json> parseJson(std::string_view text, std::string_view file) {
    SourceLocation location{std::string(file)};
    std::string reason = "it nests too deeply";
    try {
        if (!isTooDeep(text)) return {std::optional<Json>(std::in_place, Json::parse(text, nullptr, true, true))};
    } catch (const Json::parse_error& error) {
        location = locateByte(file, text, error.byte - 1);
        reason = error.what();
        reason = reason.substr(reason.find(": ") + 2, 160);
    } catch (const Json::exception&) {
        reason = "a number is out of range";
    }
    return {.diagnostics = {makeError(kBadParameters, "cannot read the JSON: " + reason, std::move(location))}};
}

/// The places are in text that the user never saw. The effect that mixes it in supplies better ones.
void forgetOrigins(Composition& composition) {
    for (Composition::Mixin& mixin : composition.mixins) mixin.origin = nullptr;
    for (Composition::Slot& slot : composition.slots) {
        slot.origin = nullptr;
        for (Composition& element : slot.elements) forgetOrigins(element);
    }
}

bool isComposition(const Json& object) {
    return object.count("mixins") + object.count("compose") + object.count("macros") == object.size();
}

class Reader {
public:
    explicit Reader(std::string_view file) : file_(file) {}

    EffectValue value(const Json& json, const std::string& key) {
        if (json.is_boolean()) return json.get<bool>();
        if (json.is_number_integer() && json <= INT64_MAX) return json.get<int64_t>();
        if (json.is_number()) return json.get<double>();
        if (json.is_string()) return json.get<std::string>();
        if (json.is_object()) return isComposition(json) ? composition(json, key) : EffectValue(parameters(json));
        if (!json.is_array()) return {};
        EffectValue::List list;
        for (const Json& element : json) list.push_back(value(element, key));
        return list;
    }

    EffectParameters parameters(const Json& object) {
        EffectParameters result;
        for (const auto& item : object.items()) result.set(item.key(), value(item.value(), item.key()));
        return result;
    }

    template <class T>
    Result<T> finish(T result) {
        if (!errors_.empty()) return {.diagnostics = std::move(errors_)};
        return {std::move(result)};
    }

private:
    EffectValue composition(const Json& object, const std::string& key) {
        Result<Composition> parsed = parseComposition(object.dump());
        if (parsed) {
            forgetOrigins(*parsed);
            return std::move(*parsed);
        }
        const std::string where = key.empty() ? "" : "in the value of '" + key + "': ";
        errors_.push_back(makeError(kBadParameters, where + parsed.diagnostics.front().message, {file_}));
        return {};
    }

    std::string file_;
    Diagnostics errors_;
};

}  // namespace

EffectParameters& EffectParameters::set(std::string_view key, EffectValue value) {
    std::string canonical = frontend::canonicalKey(key);
    const auto found = std::find(keys_.begin(), keys_.end(), canonical);
    if (found != keys_.end()) {
        values_[found - keys_.begin()] = std::move(value);
    } else {
        keys_.push_back(std::move(canonical));
        values_.push_back(std::move(value));
    }
    return *this;
}

const EffectValue* EffectParameters::find(std::string_view key) const {
    const auto found = std::find(keys_.begin(), keys_.end(), frontend::canonicalKey(key));
    return found != keys_.end() ? &values_[found - keys_.begin()] : nullptr;
}

Result<EffectValue> EffectValue::parse(std::string_view text) {
    const std::string_view bare = trimmed(text);
    if (bare == "True" || bare == "False") return {EffectValue(bare == "True")};
    if (bare.starts_with('[') || bare.starts_with('{') || Json::accept(bare)) {
        return ir::withStack(ir::kWalkStackBytes, [&]() -> Result<EffectValue> {
            const Result<Json> json = parseJson(bare, {});
            if (!json) return {.diagnostics = json.diagnostics};
            Reader reader({});
            return reader.finish(reader.value(*json, {}));
        });
    }
    // Numbers as shaders write them, such as `.5f`, and vectors.
    const uint32_t size = std::max(1U, frontend::componentsOf(bare.substr(0, bare.find('('))));
    const std::optional<ir::Constant> constant = ir::parseLiteral(bare, ir::Type::vector(Scalar::Double, size));
    if (!constant) return {EffectValue(std::string(text))};
    const std::vector<double> numbers = constant->numbers();
    return {size == 1 ? EffectValue(numbers.front()) : EffectValue(List(numbers.begin(), numbers.end()))};
}

Result<EffectParameters> parseEffectParameters(std::string_view json, std::string_view fileName) {
    const Result<frontend::SourcePtr> source = frontend::decodeSource(std::string(fileName), json);
    if (!source) return {.diagnostics = source.diagnostics};
    return ir::withStack(ir::kWalkStackBytes, [&]() -> Result<EffectParameters> {
        const Result<Json> parsed = parseJson((*source)->text, fileName);
        if (!parsed) return {.diagnostics = parsed.diagnostics};
        if (!parsed->is_object()) {
            return {.diagnostics = {makeError(kBadParameters, "the parameters must be a JSON object of keys and values",
                                              {std::string(fileName)})}};
        }
        Reader reader(fileName);
        return reader.finish(reader.parameters(*parsed));
    });
}

}  // namespace spvmix
