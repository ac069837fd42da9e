// Messages are built as nlohmann values. They are read as `JsonValue`s, whose parser limits their depth.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "support/json/located_json.h"

namespace spvmix::tools {

using ir::JsonValue;
using Json = nlohmann::ordered_json;

/// Room for the deepest composition inside a batch.
inline constexpr size_t kMaxJsonDepth = 800;

/// On one line. Bytes that are not UTF-8 are replaced.
std::string jsonText(const Json& json);
std::string jsonText(const JsonValue& value);

/// Finds a member by its key. Returns null if there is none, or if `object` is no object.
const JsonValue* findMember(const JsonValue& object, std::string_view key);

// These give a null, empty, zero or false value for a member that is missing or of another kind.
const JsonValue& memberOf(const JsonValue& object, std::string_view key);
std::span<const JsonValue> listOf(const JsonValue& object, std::string_view key);
std::string textOf(const JsonValue& object, std::string_view key);
uint64_t numberOf(const JsonValue& object, std::string_view key);
bool flagOf(const JsonValue& object, std::string_view key);

}  // namespace spvmix::tools
