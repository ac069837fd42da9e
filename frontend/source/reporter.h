// Collects the diagnostics of one parse, and ends it before they become a flood.
#pragma once

#include <vector>

#include "frontend/source/codes.h"
#include "frontend/source/source_file.h"

namespace spvmix::frontend {

/// Thrown once an error has been reported after which reading on is of no use. The parse catches it.
struct ParseAborted {};

class Reporter {
public:
    Reporter(const std::vector<SourcePtr>& sources, Diagnostics& diagnostics)
        : sources_(sources), diagnostics_(diagnostics) {}

    /// Throws Abandoned when there have been too many.
    void error(std::string_view code, ir::Location location, std::string message);
    /// For a caller that reads on to build a tree. Never throws; returns false if the error was dropped as one too
    /// many.
    bool tryError(std::string_view code, ir::Location location, std::string message);
    [[noreturn]] void fatal(std::string_view code, ir::Location location, std::string message);
    /// The file has outgrown kMaxTokens at this place.
    [[noreturn]] void tooManyTokens(ir::Location location);
    /// False if it was dropped as one too many.
    bool warning(std::string_view code, ir::Location location, std::string message);
    /// Adds to the latest diagnostic.
    void note(ir::Location location, std::string message);
    /// Takes over the errors of a failed decoding, and abandons the parse.
    [[noreturn]] void fatal(Diagnostics errors, ir::Location cause, const std::string& note);

    Diagnostic& latest() { return diagnostics_.back(); }
    bool hasErrors() const { return errorCount_ > 0; }
    int errorCount() const { return errorCount_; }
    bool isFull() const { return errorCount_ >= kMaxCount; }

private:
    static constexpr int kMaxCount = 20;

    const std::vector<SourcePtr>& sources_;
    Diagnostics& diagnostics_;
    int errorCount_ = 0;
    int warningCount_ = 0;
};

/// At most its first `length` bytes, ending with a whole character.
std::string cutTo(std::string_view text, size_t length);

/// In single quotes, and cut short if it is long.
std::string inQuotes(std::string_view text);

}  // namespace spvmix::frontend
