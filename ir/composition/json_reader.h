// Takes a JSON file apart, with an error at each value that is not what its reader expects.
#pragma once

#include <initializer_list>
#include <span>

#include "ir/composition/parse_composition.h"

namespace spvmix::ir {

/// Null if `object` is no object, or lacks the key.
const JsonValue* memberOf(const JsonValue& object, std::string_view key);

class JsonReader {
protected:
    using Kind = JsonValue::Kind;

    /// Errors get `code`. Both texts must outlive the reader.
    JsonReader(std::string_view text, std::string_view fileName, std::string_view code, Diagnostics& errors)
        : json_(text, fileName), errors_(errors), code_(code) {}

    void refuse(const JsonValue& value, std::string message);
    bool expect(const JsonValue& value, Kind kind, std::string_view what);
    /// Refuses repeated keys, and unknown ones unless `known` is empty.
    void checkKeys(const JsonValue& object, std::initializer_list<std::string_view> known);
    /// Finds a member of the given kind. Returns null if it is absent, or, after an error, if it is of another kind.
    const JsonValue* find(const JsonValue& object, std::string_view key, Kind kind, std::string_view what);
    std::span<const JsonValue> listAt(const JsonValue& object, std::string_view key);
    void readFlag(const JsonValue& object, std::string_view key, bool& flag);

    JsonText json_;
    Diagnostics& errors_;

private:
    std::string_view code_;
};

}  // namespace spvmix::ir
