// Writes JSON on one line, and picks parsed JSON apart.
#pragma once

#include <span>

#include "support/json/located_json.h"

namespace spvmix::tools {

using ir::JsonValue;

/// Room for the deepest composition inside a batch.
inline constexpr size_t kMaxJsonDepth = 800;

/// A JSON string. Bytes that are not UTF-8 are replaced.
std::string jsonString(std::string_view text);
std::string jsonArray(std::span<const std::string> items);
std::string jsonText(const JsonValue& value);
/// Takes the line breaks and indentation out of JSON.
std::string onOneLine(std::string_view json);

class JsonObject {
public:
    /// `value` is JSON already.
    JsonObject& json(std::string_view key, std::string_view value);
    JsonObject& text(std::string_view key, std::string_view value) { return json(key, jsonString(value)); }
    JsonObject& number(std::string_view key, uint64_t value) { return json(key, std::to_string(value)); }
    JsonObject& flag(std::string_view key, bool value) { return json(key, value ? "true" : "false"); }

    std::string finish() const { return "{" + members_ + "}"; }

private:
    std::string members_;
};

/// Null if `object` is not one, or lacks the key.
const JsonValue* findMember(const JsonValue& object, std::string_view key);

// These give a null, empty, zero or false value for a member that is missing or of another kind.
const JsonValue& memberOf(const JsonValue& object, std::string_view key);
std::span<const JsonValue> listOf(const JsonValue& object, std::string_view key);
std::string textOf(const JsonValue& object, std::string_view key);
uint64_t numberOf(const JsonValue& object, std::string_view key);
bool flagOf(const JsonValue& object, std::string_view key);

}  // namespace spvmix::tools
