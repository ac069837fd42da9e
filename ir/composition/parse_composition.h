// Reads a composition that is part of a larger JSON file.
#pragma once

#include <spvmix/composition.h>

#include "support/json/located_json.h"

namespace spvmix::ir {

/// Finds the lines and columns of values. Both texts must outlive it.
class JsonText {
public:
    /// A generated file may be one long line, which each of its values must not copy.
    static constexpr size_t kMaxKeptLineLength = 400;

    JsonText(std::string_view text, std::string_view fileName);

    std::string_view text() const { return text_; }
    SourceLocation locate(const JsonValue& value, size_t longestLine = kMaxKeptLineLength) const;

private:
    std::string_view text_;
    std::string_view fileName_;
    std::vector<size_t> lineStarts_{0};
};

Composition readComposition(const JsonValue& value, const JsonText& json, Diagnostics& errors);

}  // namespace spvmix::ir
