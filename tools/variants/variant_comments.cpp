// Reads `// $variants A B={0,1,2}` and its relatives.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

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
    void skipBlanks() {
        takeWhile([](char letter) { return letter == ' ' || letter == '\t'; });
    }

    /// Of what was just taken, or of the next character if that is empty.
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
    errors.push_back({Severity::Error, std::string(codes::kBadVariants), std::move(message), std::move(place)});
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
        refuse(closest.empty()
                   ? fmt::format(
                         "unknown comment '${}'; only the vertex and fragment stages have variants of their own", word)
                   : fmt::format("unknown comment '${}'; did you mean '${}'?", word, closest),
               cursor.placeOf(word), errors);
    } else if (word == kKeywords.back()) {
        subject.hasDebugInfo = true;
        if (!cursor.atEnd()) refuse("'$with_debug_symbols' takes nothing after it", cursor.placeOf(), errors);
    } else {
        readAxes(cursor.rest(), static_cast<Side>(keyword), cursor.placeOf(), subject, errors);
    }
    return true;
}

/// Where the line's `//` comment starts, or npos. `inBlock` says whether a block comment is open.
size_t findLineComment(std::string_view line, bool& inBlock) {
    bool inString = false;
    for (size_t at = 0; at < line.size(); ++at) {
        const std::string_view pair = line.substr(at, 2);
        if (inString) {
            inString = line[at] != '"';
            at += line[at] == '\\' ? 1 : 0;
        } else if (pair == (inBlock ? "*/" : "/*")) {
            inBlock = !inBlock;
            ++at;
        } else if (!inBlock) {
            if (pair == "//") return at;
            inString = line[at] == '"';
        }
    }
    return std::string_view::npos;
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
        const size_t slashes = findLineComment(line, inBlock);
        const size_t start = slashes == std::string_view::npos ? slashes : line.find_first_not_of(" \t", slashes + 2);
        if (start == std::string_view::npos || line[start] != '$') continue;
        const SourceLocation place{path, number, static_cast<uint32_t>(start + 1), 1, std::string(line)};
        hasAny |= readComment(line.substr(start), place, subject, errors);
    }
    return hasAny;
}

}  // namespace spvmix::tools
