// Prints diagnostics as compilers do. Columns and lengths count bytes of the line in UTF-8.
#include <fmt/core.h>
#include <spvmix/diagnostic.h>

#include <algorithm>

namespace spvmix {
namespace {

constexpr size_t kMaxExcerptLength = 160;
constexpr size_t kContextBeforeCaret = 60;
constexpr size_t kTabWidth = 4;

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kMagenta = "1;35";
constexpr std::string_view kCyan = "1;36";

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// Control characters in a source must not reach the terminal.
char printable(char byte) {
    return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F ? ' ' : byte;
}

size_t startOfCharacter(std::string_view line, size_t position) {
    while (position > 0 && position < line.size() && continuesCharacter(line[position])) --position;
    return position;
}

struct Excerpt {
    std::string text;
    std::string marks;
};

/// Underlines the location, and as much of `range` as lies on its line.
Excerpt excerptOf(const SourceLocation& location, const SourceRange& range) {
    std::string_view line = location.lineText;
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    const size_t caret = startOfCharacter(line, std::min<size_t>(std::max(location.column, 1U) - 1, line.size()));
    const bool cutsStart = line.size() > kMaxExcerptLength && caret > kContextBeforeCaret;
    const size_t first = cutsStart ? startOfCharacter(line, caret - kContextBeforeCaret) : 0;
    const size_t end = startOfCharacter(line, std::min(line.size(), first + kMaxExcerptLength));

    size_t markStart = caret;
    size_t markEnd = caret + location.length;
    if (range.line != 0 && range.line <= location.line && location.line <= range.endLine) {
        markStart = range.line == location.line ? std::max(range.column, 1U) - 1 : line.find_first_not_of(" \t");
        markEnd = range.endLine == location.line ? std::max(range.endColumn, 1U) - 1 : line.size();
    }

    Excerpt excerpt;
    if (first > 0) excerpt = {"...", "   "};
    size_t width = 0;
    for (size_t i = first; i < end; ++i) {
        const size_t cells = line[i] == '\t' ? kTabWidth - width % kTabWidth : (continuesCharacter(line[i]) ? 0 : 1);
        excerpt.text.append(std::max<size_t>(cells, 1), printable(line[i]));
        width += cells;
        if (i < caret) excerpt.marks.append(cells, i < markStart ? ' ' : '~');
        if (i == caret) excerpt.marks += '^';
        if (i > caret && i < markEnd) excerpt.marks.append(cells, '~');
    }
    if (caret >= end) excerpt.marks += '^';
    if (end < line.size()) excerpt.text += "...";
    return excerpt;
}

std::string placeOf(const SourceLocation& location) {
    if (location.line == 0) return location.file.empty() ? "" : location.file + ": ";
    const std::string_view file = location.file.empty() ? std::string_view("<input>") : location.file;
    return fmt::format("{}:{}:{}: ", file, location.line, std::max(location.column, 1U));
}

class Printer {
public:
    explicit Printer(bool colour) : colour_(colour) {}

    void print(const Diagnostic& diagnostic) {
        const bool isError = diagnostic.severity == Severity::Error;
        styled(kBold, placeOf(diagnostic.location));
        styled(isError ? kRed : kMagenta, isError ? "error: " : "warning: ");
        styled(kBold, diagnostic.message);
        if (!diagnostic.code.empty()) text_ += fmt::format(" [{}]", diagnostic.code);
        text_ += '\n';
        printSource(diagnostic.location, diagnostic.range);
        for (const Note& note : diagnostic.notes) {
            styled(kBold, placeOf(note.location));
            styled(kCyan, "note: ");
            text_.append(note.message).append("\n");
            printSource(note.location, {});
        }
    }

    std::string take() { return std::move(text_); }

private:
    void styled(std::string_view style, std::string_view text) {
        if (colour_ && !text.empty()) {
            text_ += fmt::format("\x1b[{}m{}\x1b[0m", style, text);
        } else {
            text_ += text;
        }
    }

    void printSource(const SourceLocation& location, const SourceRange& range) {
        if (location.line == 0 || location.lineText.empty()) return;
        const Excerpt excerpt = excerptOf(location, range);
        text_.append(excerpt.text).append("\n");
        styled(kGreen, excerpt.marks);
        text_ += '\n';
    }

    bool colour_;
    std::string text_;
};

}  // namespace

bool hasErrors(std::span<const Diagnostic> diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(),
                       [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; });
}

std::string toText(std::span<const Diagnostic> diagnostics, bool colour) {
    Printer printer(colour);
    for (const Diagnostic& diagnostic : diagnostics) printer.print(diagnostic);
    return printer.take();
}

}  // namespace spvmix
