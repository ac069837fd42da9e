#include "tools/protocol/json.h"

#include <charconv>
#include <nlohmann/json.hpp>

namespace spvmix::tools {

using Kind = JsonValue::Kind;

namespace {

void append(const JsonValue& value, std::string& text) {
    if (value.kind == Kind::String) {
        text += jsonString(value.text);
    } else if (value.kind == Kind::Array || value.kind == Kind::Object) {
        const bool isObject = value.kind == Kind::Object;
        text += isObject ? '{' : '[';
        for (size_t i = 0; i < value.items.size(); ++i) {
            if (i > 0) text += isObject && i % 2 == 1 ? ':' : ',';
            append(value.items[i], text);
        }
        text += isObject ? '}' : ']';
    } else {
        text += value.kind == Kind::Null ? "null" : value.text;
    }
}

}  // namespace

std::string jsonString(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string jsonArray(std::span<const std::string> items) {
    std::string text = "[";
    for (const std::string& item : items) text.append(text.size() > 1 ? "," : "").append(item);
    return text + "]";
}

std::string jsonText(const JsonValue& value) {
    std::string text;
    append(value, text);
    return text;
}

// No JSON string holds a raw line break, so what follows one is never inside a string.
std::string onOneLine(std::string_view json) {
    std::string line;
    bool isIndentation = false;
    for (const char letter : json) {
        isIndentation = letter == '\n' || (isIndentation && letter == ' ');
        if (!isIndentation) line += letter;
    }
    return line;
}

JsonObject& JsonObject::json(std::string_view key, std::string_view value) {
    members_.append(members_.empty() ? "" : ",").append(jsonString(key)).append(":").append(value);
    return *this;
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
