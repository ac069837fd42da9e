// The codes of the diagnostics that decoding, preprocessing and parsing give.
#pragma once

#include <string_view>

namespace spvmix::frontend::syntax_codes {

// A source file is larger than 16 MiB, or holds too many tokens.
inline constexpr std::string_view kFileTooLarge = "file-too-large";
// A source file is binary data, or broken UTF-16.
inline constexpr std::string_view kNotText = "not-text";
// A file is not Unicode, and a line ends in a byte that is either a backslash or half of a character.
inline constexpr std::string_view kAmbiguousEncoding = "ambiguous-encoding";
// A comment or a conditional directive is never closed.
inline constexpr std::string_view kUnterminated = "unterminated";
// A preprocessor directive is unknown, malformed or out of place.
inline constexpr std::string_view kInvalidDirective = "invalid-directive";
// An `#error` was reached.
inline constexpr std::string_view kErrorDirective = "error-directive";
// A `#warning` was reached (a warning).
inline constexpr std::string_view kWarningDirective = "warning-directive";
// The expression of an `#if` or `#elif` cannot be evaluated.
inline constexpr std::string_view kInvalidCondition = "invalid-condition";
// The file that an `#include` names does not exist.
inline constexpr std::string_view kIncludeNotFound = "include-not-found";
// Includes nest more than 64 deep, or are too many.
inline constexpr std::string_view kIncludeLimit = "include-limit";
// A file defines one macro twice, with different text (a warning).
inline constexpr std::string_view kMacroRedefined = "macro-redefined";
// A macro is given the wrong number of arguments, or its argument list is never closed.
inline constexpr std::string_view kMacroArguments = "macro-arguments";
// Macros expand to too much text, or nest too deeply in each other's arguments.
inline constexpr std::string_view kMacroLimit = "macro-limit";
// The text does not follow the grammar.
inline constexpr std::string_view kSyntax = "syntax";
// A number or character is malformed or out of range.
inline constexpr std::string_view kInvalidLiteral = "invalid-literal";
// A semantic is one slip of the keys from a known one (a warning).
inline constexpr std::string_view kMisspeltSemantic = "misspelt-semantic";
// A variable's attribute is one slip of the keys from a known one (a warning).
inline constexpr std::string_view kMisspeltAttribute = "misspelt-attribute";
// Brackets nest more than 256 deep, or an expression or statement more than 1024.
inline constexpr std::string_view kNestingLimit = "nesting-limit";

}  // namespace spvmix::frontend::syntax_codes
