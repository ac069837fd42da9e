// Reads `// $variants A B={0,1,2}` and its relatives.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "support/diagnostics.h"
#include "support/suggest.h"
#include "tools/codes.h"
#include "tools/variants/plan.h"

namespace spvmix::tools {
namespace {

// The first three are in the order of `Side`.
constexpr std::array<std::string_view, 4> kKeywords{"variants", "vertex_variants", "fragment_variants",
                                                    "with_debug_symbols"};
/// Far more than fit the limit on variants, unless they have one value each.
constexpr size_t kMaxAxes = 1024;

bool isNameLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
}

bool isValueLetter(char letter) {
    return isNameLetter(letter) || letter == '.' || letter == '-' || letter == '+';
}

/// How many bytes of blanks `text` starts with. Text from a web page or an input method has other blanks than ASCII's.
size_t blanksAtStart(std::string_view text) {
    constexpr std::array<std::string_view, 10> kBlanks{" ",      "\t",     "\u00A0", "\u2002", "\u2003",
                                                       "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"};
    size_t length = 0;
    while (true) {
        const auto* blank = std::find_if(kBlanks.begin(), kBlanks.end(),
                                         [&](std::string_view each) { return text.substr(length).starts_with(each); });
        if (blank == kBlanks.end()) return length;
        length += blank->size();
    }
}

class Cursor {
public:
    Cursor(std::string_view text, SourceLocation start) : text_(text), start_(std::move(start)) {}

    std::string_view rest() const { return text_.substr(at_); }
    bool atEnd() {
        skipBlanks();
        return rest().empty() || rest().starts_with("//");
    }
    bool take(char letter) {
        skipBlanks();
        const bool isNext = rest().starts_with(letter);
        at_ += isNext ? 1 : 0;
        return isNext;
    }
    std::string_view takeWhile(bool (*fits)(char)) {
        const size_t from = at_;
        while (at_ < text_.size() && fits(text_[at_])) ++at_;
        return text_.substr(from, at_ - from);
    }
    void skipBlanks() { at_ += blanksAtStart(rest()); }

    /// Locates what was just taken, or of the next character if that is empty.
    SourceLocation placeOf(std::string_view taken = {}) const {
        SourceLocation place = start_;
        place.column += at_ - taken.size();
        place.length = std::max<size_t>(taken.size(), 1);
        return place;
    }

private:
    std::string_view text_;
    SourceLocation start_;
    size_t at_ = 0;
};

bool refuse(std::string message, SourceLocation place, Diagnostics& errors) {
    errors.push_back(makeError(codes::kBadVariants, std::move(message), std::move(place)));
    return false;
}

bool readValues(Cursor& cursor, Axis& axis, Diagnostics& errors) {
    if (!cursor.take('{'))
        return refuse(fmt::format("expected values in braces, as in '{}={{0,1,2}}'", axis.name), cursor.placeOf(),
                      errors);
    std::unordered_set<std::string_view> seen;
    do {
        cursor.skipBlanks();
        const std::string_view value = cursor.takeWhile(isValueLetter);
        if (value.empty())
            return refuse(fmt::format("expected a number or a word as a value of '{}'", axis.name), cursor.placeOf(),
                          errors);
        if (!seen.insert(value).second)
            return refuse(fmt::format("'{}' has the value '{}' twice", axis.name, value), cursor.placeOf(value),
                          errors);
        axis.labels.emplace_back(value);
    } while (cursor.take(','));
    if (!cursor.take('}')) return refuse("expected ',' or '}'", cursor.placeOf(), errors);
    axis.kind = Axis::Kind::Macro;
    axis.count = axis.labels.size();
    return true;
}

/// `comment` is what follows the two slashes. False if it is an ordinary one.
bool readComment(std::string_view comment, const SourceLocation& place, BuildTarget& subject, Diagnostics& errors) {
    Cursor cursor(comment, place);
    cursor.take('$');
    const std::string_view word = cursor.takeWhile(isNameLetter);
    const size_t keyword = std::find(kKeywords.begin(), kKeywords.end(), word) - kKeywords.begin();
    if (keyword == kKeywords.size()) {
        // `$Globals` and `$Id$` are prose, but a slip in a keyword must not silently drop variants.
        const std::string closest = ir::closestName(word, kKeywords);
        if (closest.empty() && !word.ends_with("_variants")) return false;
        const char* reason = closest.empty() ? "; only the vertex and fragment stages have variants of their own" : "";
        refuse(fmt::format("unknown comment '${}'{}", word, reason), cursor.placeOf(word), errors);
        suggest(errors.back(), word, closest);
    } else if (word == kKeywords.back()) {
        subject.hasDebugInfo = true;
        if (!cursor.atEnd()) refuse("'$with_debug_symbols' takes nothing after it", cursor.placeOf(), errors);
    } else {
        readAxes(cursor.rest(), static_cast<Side>(keyword), cursor.placeOf(), subject, errors);
    }
    return true;
}

/// Warns if `comment`, which starts with its `//` or `/*`, has a keyword first but is not written as one.
void warnOfNearMiss(std::string_view comment, SourceLocation place, Diagnostics& warnings) {
    const size_t start = std::find_if(comment.begin(), comment.end(), isNameLetter) - comment.begin();
    Cursor cursor(comment.substr(start), {});
    const std::string_view word = cursor.takeWhile(isNameLetter);
    if (std::find(kKeywords.begin(), kKeywords.end(), word) == kKeywords.end()) return;
    // Behind a second pair of slashes it is commented out, and in quotes it is prose.
    const std::string_view prefix = comment.substr(0, start);
    const size_t opening = std::min(prefix.starts_with("//") ? prefix.find_first_not_of('/') : 0, prefix.size());
    if (opening > 3 || prefix.find("//", opening) != std::string_view::npos ||
        prefix.find_first_of("`'\"") != std::string_view::npos)
        return;
    const bool hasSign = prefix.find_first_of("$@#") != std::string_view::npos || prefix.ends_with("\uFF04");
    const std::string_view rest = cursor.rest();
    const auto hasAny = [&](char first, char last) {
        return std::any_of(rest.begin(), rest.end(), [&](char letter) { return letter >= first && letter <= last; });
    };
    if (!hasSign && !(hasAny('A', 'Z') && !hasAny('a', 'z'))) return;
    place.column += start;
    place.length = word.size();
    warnings.push_back(makeWarning(codes::kIgnoredVariants,
                                   fmt::format("this comment has no effect; did you mean '// ${}'?", word),
                                   std::move(place)));
}

/// Where the comments of one line start, or npos.
struct LineComments {
    size_t block = std::string_view::npos;  // The first block comment, or 0 if one is open.
    size_t line = std::string_view::npos;
};

/// `inBlock` says whether a block comment is open.
LineComments findComments(std::string_view line, bool& inBlock) {
    LineComments found;
    if (inBlock) found.block = 0;
    bool inString = false;
    for (size_t at = 0; at < line.size() && found.line == std::string_view::npos; ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (inString) {
            inString = line[at] != '"';
            at += line[at] == '\\' ? 1 : 0;
        } else if (pair == (inBlock ? "*/" : "/*")) {
            found.block = std::min(found.block, at);
            inBlock = !inBlock;
            ++at;
        } else if (!inBlock) {
            if (pair == "//") found.line = at;
            inString = line[at] == '"';
        }
    }
    return found;
}

}  // namespace

void addAxis(Axis axis, BuildTarget& subject, Diagnostics& errors) {
    const auto earlier = std::find_if(subject.axes.begin(), subject.axes.end(),
                                      [&](const Axis& other) { return other.name == axis.name; });
    if (earlier == subject.axes.end()) return subject.axes.push_back(std::move(axis));
    const bool areOpposite = earlier->side != axis.side && earlier->side != Side::Both && axis.side != Side::Both;
    if (areOpposite && earlier->kind == axis.kind && earlier->labels == axis.labels) {
        earlier->side = Side::Both;
        return;
    }
    refuse(fmt::format("'{}' is listed twice", axis.name), axis.place, errors);
    errors.back().notes.push_back({"it is first listed here", earlier->place});
}

void readAxes(std::string_view list, Side side, const SourceLocation& place, BuildTarget& subject,
              Diagnostics& errors) {
    for (Cursor cursor(list, place); !cursor.atEnd(); cursor.take(',')) {
        const std::string_view name = cursor.takeWhile(isNameLetter);
        Axis axis{.name = std::string(name), .side = side, .place = cursor.placeOf(name)};
        if (name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) || name == "defined") {
            refuse("expected the name of a macro", axis.place, errors);
            return;
        }
        if (subject.axes.size() == kMaxAxes) {
            refuse(fmt::format("a shader's variants can have at most {} names", kMaxAxes), axis.place, errors);
            return;
        }
        if (cursor.take('=') && !readValues(cursor, axis, errors)) return;
        addAxis(std::move(axis), subject, errors);
    }
}

bool readVariantComments(const std::string& path, std::string_view text, BuildTarget& subject, Diagnostics& errors) {
    bool hasAny = false;
    bool inBlock = false;
    for (uint32_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        const LineComments comments = findComments(line, inBlock);
        const auto placeAt = [&](size_t offset) {
            return SourceLocation{path, number, static_cast<uint32_t>(offset + 1), 1, std::string(line)};
        };
        // Inside a block comment, `// $variants` is commented out.
        if (comments.block != std::string_view::npos && !line.starts_with("//")) {
            warnOfNearMiss(line.substr(comments.block, comments.line - comments.block), placeAt(comments.block),
                           errors);
        }
        if (comments.line == std::string_view::npos) continue;
        const size_t start = comments.line + 2 + blanksAtStart(line.substr(comments.line + 2));
        if (line.substr(start).starts_with('$') && readComment(line.substr(start), placeAt(start), subject, errors)) {
            hasAny = true;
        } else {
            warnOfNearMiss(line.substr(comments.line), placeAt(comments.line), errors);
        }
    }
    return hasAny;
}

}  // namespace spvmix::tools
