#include "tools/protocol/json.h"

#include <charconv>

#include "support/json/unlocated_json.h"

namespace spvmix::tools {

using Kind = JsonValue::Kind;

std::string jsonText(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string jsonText(const JsonValue& value) {
    return jsonText(ir::withoutLocations(value));
}

const JsonValue* findMember(const JsonValue& object, std::string_view key) {
    if (object.kind != Kind::Object) return nullptr;
    for (size_t i = 0; i < object.items.size(); i += 2) {
        if (object.items[i].text == key) return &object.items[i + 1];
    }
    return nullptr;
}

const JsonValue& memberOf(const JsonValue& object, std::string_view key) {
    static const JsonValue kNull;
    const JsonValue* member = findMember(object, key);
    return member ? *member : kNull;
}

std::span<const JsonValue> listOf(const JsonValue& object, std::string_view key) {
    const JsonValue& member = memberOf(object, key);
    return member.kind == Kind::Array ? std::span(member.items) : std::span<const JsonValue>();
}

std::string textOf(const JsonValue& object, std::string_view key) {
    const JsonValue& member = memberOf(object, key);
    return member.kind == Kind::String ? member.text : std::string();
}

uint64_t numberOf(const JsonValue& object, std::string_view key) {
    const JsonValue& member = memberOf(object, key);
    if (member.kind != Kind::Number) return 0;
    const char* end = member.text.data() + member.text.size();
    uint64_t number = 0;
    return std::from_chars(member.text.data(), end, number).ptr == end ? number : 0;
}

bool flagOf(const JsonValue& object, std::string_view key) {
    const JsonValue& member = memberOf(object, key);
    return member.kind == Kind::Bool && member.text == "true";
}

}  // namespace spvmix::tools
