// Turns parsed JSON into a value that nlohmann can write.
#pragma once

#include <nlohmann/json.hpp>

#include "support/json/located_json.h"

namespace spvmix::ir {

/// A key that is repeated stays so, for the next reader to judge.
inline nlohmann::ordered_json withoutLocations(const JsonValue& value) {
    using Json = nlohmann::ordered_json;
    using Kind = JsonValue::Kind;
    if (value.kind == Kind::Null) return nullptr;
    if (value.kind == Kind::String) return value.text;
    if (value.kind == Kind::Array) {
        Json::array_t items;
        items.reserve(value.items.size());
        for (const JsonValue& item : value.items) items.push_back(withoutLocations(item));
        return items;
    }
    if (value.kind != Kind::Object) return Json::parse(value.text);
    // Inserting by key would search all earlier keys each time.
    Json::object_t members;
    members.reserve(value.items.size() / 2);
    for (size_t i = 0; i < value.items.size(); i += 2) {
        members.emplace_back(value.items[i].text, withoutLocations(value.items[i + 1]));
    }
    return members;
}

}  // namespace spvmix::ir
