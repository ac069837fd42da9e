#include "cli/reporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "support/os/process/process.h"

namespace spvmix::cli {
namespace {

constexpr size_t kMaxDiagnosticLength = 3'000;

/// Cuts at the end of a line where there is one, so that no colour stays switched on.
std::string shorten(std::string text) {
    if (text.size() <= kMaxDiagnosticLength) return text;
    text.resize(std::min(text.rfind('\n', kMaxDiagnosticLength), kMaxDiagnosticLength));
    return text + "\n...\n";
}

void printError(const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

bool Reporter::report(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        const SourceLocation& place = diagnostic.location;
        const bool isNew =
            seen_.insert(fmt::format("{}:{}:{}:{}", place.file, place.line, place.column, diagnostic.message)).second;
        if (!isNew) continue;
        if (settings.format == "json") {
            held_.push_back(diagnostic);
        } else {
            print(diagnostic);
        }
    }
    return !hasErrors(diagnostics);
}

void Reporter::print(const Diagnostic& diagnostic) {
    Allowance& allowance = diagnostic.severity == Severity::Error ? errors_ : warnings_;
    if (allowance.bytesLeft == 0) {
        ++allowance.leftOut;
        return;
    }
    std::string text = toText({&diagnostic, 1}, usesColour());
    if (!settings.showsAll) {
        text = shorten(std::move(text));
        allowance.bytesLeft -= std::min(allowance.bytesLeft, text.size());
    }
    printError(text);
}

void Reporter::finish() {
    if (settings.format == "json") {
        std::string text = toJson(held_);
        if (!text.ends_with('\n')) text += '\n';
        printError(text);
    } else if (errors_.leftOut + warnings_.leftOut > 0) {
        printError(fmt::format("spvmix: {} more errors and {} more warnings; --all-diagnostics shows them\n",
                               errors_.leftOut, warnings_.leftOut));
    }
}

void Reporter::restart() {
    if (!seen_.empty()) finish();
    Reporter fresh;
    fresh.settings = settings;
    *this = std::move(fresh);
}

bool Reporter::usesColour() const {
    if (settings.colour != "auto") return settings.colour == "always";
    const char* noColour = std::getenv("NO_COLOR");
    const char* terminal = std::getenv("TERM");
    if ((noColour && *noColour) || (terminal && std::string_view(terminal) == "dumb")) return false;
    return errorsGoToTerminal();
}

}  // namespace spvmix::cli
