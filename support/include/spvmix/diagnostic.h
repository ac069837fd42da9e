// Errors and warnings. The library never prints or throws for bad input: it returns these.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace spvmix {

/// A stretch of one source line. Lines and columns count from 1; line 0 means the whole file, or no place at all.
struct SourceLocation {
    std::string file;
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t length = 0;
    std::string lineText;  ///< The line itself, if the source was at hand.
};

/// A stretch of one file that may cover several lines. It ends just before `endColumn`. Line 0 means no place.
struct SourceRange {
    uint32_t line = 0;
    uint32_t column = 0;
    uint32_t endLine = 0;
    uint32_t endColumn = 0;

    bool operator==(const SourceRange&) const = default;
};

/// A related place or fact.
struct Note {
    std::string message;
    SourceLocation location;
};

/// An error means that there is no result; a warning leaves it usable.
enum class Severity : uint8_t { Error, Warning };

/// One error or warning.
struct Diagnostic {
    Severity severity = Severity::Error;
    std::string code;     ///< Stable, such as "undeclared-name".
    std::string message;  ///< For people. The wording may change between releases.
    SourceLocation location;
    std::vector<Note> notes;
    SourceRange range;       ///< The whole construct around `location`, if that is known. Read it with `rangeOf`.
    std::string subject;     ///< The name or word that is wrong, if the diagnostic is about one.
    std::string suggestion;  ///< What was probably meant in place of `subject`. With no subject, the missing text.
};

/// An edit to the diagnostic's file. An empty range means an insertion.
struct Fix {
    SourceRange range;
    std::string replacement;
};

/// The text to underline: the whole construct if that is known, and otherwise the diagnostic's location.
SourceRange rangeOf(const Diagnostic& diagnostic);

/// The edit that carries out the diagnostic's suggestion. Nothing if there is no suggestion, or if the subject is not
/// written at the diagnostic's location, as when it comes from a macro.
std::optional<Fix> fixOf(const Diagnostic& diagnostic);

/// Errors and warnings, in the order in which they were found.
using Diagnostics = std::vector<Diagnostic>;

/// Whether any of the diagnostics is an error.
bool hasErrors(std::span<const Diagnostic> diagnostics);

/// `FILE:LINE:COLUMN: error: message [code]`, the source line with a caret, then the notes, for each diagnostic.
std::string toText(std::span<const Diagnostic> diagnostics, bool colour = false);

/// A JSON array with an object for each diagnostic.
std::string toJson(std::span<const Diagnostic> diagnostics);

/// A value with any warnings, or no value and at least one error.
template <class T>
struct [[nodiscard]] Result {
    std::optional<T> value;
    Diagnostics diagnostics;

    /// Whether there is a value. The operators below need one.
    explicit operator bool() const { return value.has_value(); }
    T& operator*() { return *value; }
    const T& operator*() const { return *value; }
    T* operator->() { return &*value; }
    const T* operator->() const { return &*value; }
};

}  // namespace spvmix
