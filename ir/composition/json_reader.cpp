#include "ir/composition/json_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "support/diagnostics.h"

namespace spvmix::ir {

const JsonValue* memberOf(const JsonValue& object, std::string_view key) {
    for (size_t i = 0; object.kind == JsonValue::Kind::Object && i < object.items.size(); i += 2)
        if (object.items[i].text == key) return &object.items[i + 1];
    return nullptr;
}

void JsonReader::refuse(const JsonValue& value, std::string message) {
    errors_.push_back(makeError(code_, std::move(message), json_.locate(value)));
}

bool JsonReader::expect(const JsonValue& value, Kind kind, std::string_view what) {
    if (value.kind != kind) refuse(value, fmt::format("expected {}", what));
    return value.kind == kind;
}

void JsonReader::checkKeys(const JsonValue& object, std::initializer_list<std::string_view> known) {
    std::unordered_set<std::string_view> seen;
    for (size_t i = 0; i < object.items.size(); i += 2) {
        const JsonValue& key = object.items[i];
        if (!seen.insert(key.text).second) refuse(key, fmt::format("'{}' is given twice", key.text));
        if (known.size() == 0 || std::find(known.begin(), known.end(), key.text) != known.end()) continue;
        refuse(key, fmt::format("unknown key '{}'", key.text));
        suggestClosest(errors_.back(), key.text, std::span(known.begin(), known.size()));
    }
}

const JsonValue* JsonReader::find(const JsonValue& object, std::string_view key, Kind kind, std::string_view what) {
    const JsonValue* value = memberOf(object, key);
    return value && expect(*value, kind, what) ? value : nullptr;
}

std::span<const JsonValue> JsonReader::listAt(const JsonValue& object, std::string_view key) {
    const JsonValue* list = find(object, key, Kind::Array, "an array");
    return list ? std::span(list->items) : std::span<const JsonValue>();
}

void JsonReader::readFlag(const JsonValue& object, std::string_view key, bool& flag) {
    if (const JsonValue* value = find(object, key, Kind::Bool, "true or false")) flag = value->text == "true";
}

}  // namespace spvmix::ir
