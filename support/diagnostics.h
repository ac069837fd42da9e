// Makes diagnostics. Every error and warning starts here, whichever list or reporter then collects it.
#pragma once

#include <spvmix/diagnostic.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spvmix {

Diagnostic makeError(std::string_view code, std::string message, SourceLocation location = {},
                     std::vector<Note> notes = {});
Diagnostic makeWarning(std::string_view code, std::string message, SourceLocation location = {},
                       std::vector<Note> notes = {});

/// Records that `written` is the wrong name. Unless `meant` is empty, it also becomes the suggestion, and the
/// message ends with "did you mean".
void suggest(Diagnostic& diagnostic, std::string_view written, std::string_view meant);

/// Calls `suggest` with the candidate that `written` is most likely a slip for, if any is close.
void suggestClosest(Diagnostic& diagnostic, std::string_view written, std::span<const std::string_view> candidates);
void suggestClosest(Diagnostic& diagnostic, std::string_view written, std::span<const std::string> candidates);

}  // namespace spvmix
