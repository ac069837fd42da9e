#include "support/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/suggest.h"

namespace spvmix {

Diagnostic makeError(std::string_view code, std::string message, SourceLocation location, std::vector<Note> notes) {
    return {Severity::Error, std::string(code), std::move(message), std::move(location), std::move(notes)};
}

Diagnostic makeWarning(std::string_view code, std::string message, SourceLocation location, std::vector<Note> notes) {
    return {Severity::Warning, std::string(code), std::move(message), std::move(location), std::move(notes)};
}

void suggest(Diagnostic& diagnostic, std::string_view written, std::string_view meant) {
    diagnostic.subject = written;
    if (meant.empty() || meant == written) return;
    diagnostic.suggestion = meant;
    diagnostic.message += fmt::format("; did you mean '{}'?", meant);
}

void suggestClosest(Diagnostic& diagnostic, std::string_view written, std::span<const std::string_view> candidates) {
    suggest(diagnostic, written, ir::closestName(written, candidates));
}

void suggestClosest(Diagnostic& diagnostic, std::string_view written, std::span<const std::string> candidates) {
    suggestClosest(diagnostic, written, std::vector<std::string_view>(candidates.begin(), candidates.end()));
}

SourceRange rangeOf(const Diagnostic& diagnostic) {
    const SourceLocation& place = diagnostic.location;
    if (place.line == 0) return {};
    if (diagnostic.range.line != 0) return diagnostic.range;
    return {place.line, place.column, place.line, place.column + place.length};
}

std::optional<Fix> fixOf(const Diagnostic& diagnostic) {
    const SourceLocation& place = diagnostic.location;
    if (diagnostic.suggestion.empty() || place.line == 0 || place.column == 0) return std::nullopt;
    if (place.column > place.lineText.size() + 1) return std::nullopt;
    const auto length = static_cast<uint32_t>(diagnostic.subject.size());
    const std::string_view marked =
        std::string_view(place.lineText).substr(place.column - 1, std::max(place.length, length));
    // The location of a name in JSON includes its quotes.
    const uint32_t skipped = length > 0 && marked.starts_with('"') ? 1 : 0;
    if (!marked.substr(skipped).starts_with(diagnostic.subject)) return std::nullopt;
    const uint32_t column = place.column + skipped;
    return Fix{{place.line, column, place.line, column + length}, diagnostic.suggestion};
}

}  // namespace spvmix
