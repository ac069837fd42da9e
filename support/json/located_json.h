// JSON whose values remember where they were written, so that errors can point at them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix::ir {

struct JsonValue {
    enum class Kind : uint8_t { Null, Bool, Number, String, Array, Object };

    Kind kind = Kind::Null;
    size_t offset = 0;  // Of its first token.
    size_t length = 0;
    std::string text;              // A string's content; any other scalar as written.
    std::vector<JsonValue> items;  // In an object, each key is followed by its value.
};

struct JsonFault {
    size_t offset = 0;
    bool isTooDeep = false;
    std::string message;
};

/// Accepts comments. Fills in `root`, unless it gives a fault.
std::optional<JsonFault> parseJson(std::string_view text, size_t depthLimit, JsonValue& root);

}  // namespace spvmix::ir
