#include "frontend/source/reporter.h"
#include "support/diagnostics.h"

namespace spvmix::frontend {

bool Reporter::tryError(std::string_view code, ir::Location location, std::string message) {
    if (isFull()) return false;
    diagnostics_.push_back(makeError(code, std::move(message), locate(sources_, location)));
    ++errorCount_;
    if (isFull()) latest().notes.push_back({"there are too many errors to report more"});
    return true;
}

void Reporter::error(std::string_view code, ir::Location location, std::string message) {
    tryError(code, location, std::move(message));
    if (isFull()) throw ParseAborted();
}

void Reporter::fatal(std::string_view code, ir::Location location, std::string message) {
    error(code, location, std::move(message));
    throw ParseAborted();
}

void Reporter::fatal(Diagnostics errors, ir::Location cause, const std::string& note) {
    for (Diagnostic& error : errors) {
        error.notes.push_back({note, locate(sources_, cause)});
        diagnostics_.push_back(std::move(error));
    }
    ++errorCount_;
    throw ParseAborted();
}

void Reporter::tooManyTokens(ir::Location location) {
    fatal(syntax_codes::kFileTooLarge, location, "the file comes to more than the limit of a million tokens");
}

bool Reporter::warning(std::string_view code, ir::Location location, std::string message) {
    if (warningCount_ == kMaxCount) return false;
    ++warningCount_;
    diagnostics_.push_back(makeWarning(code, std::move(message), locate(sources_, location)));
    return true;
}

void Reporter::note(ir::Location location, std::string message) {
    diagnostics_.back().notes.push_back({std::move(message), locate(sources_, location)});
}

std::string cutTo(std::string_view text, size_t length) {
    while (length > 0 && length < text.size() && (uint8_t(text[length]) & 0xC0) == 0x80) --length;
    return std::string(text.substr(0, length));
}

std::string inQuotes(std::string_view text) {
    constexpr size_t kMaxLength = 60;
    return '\'' + cutTo(text, kMaxLength) + (text.size() > kMaxLength ? "...'" : "'");
}

}  // namespace spvmix::frontend
