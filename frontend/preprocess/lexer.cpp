#include "frontend/preprocess/lexer.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "ir/types/numbers.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

struct Extent {
    TokenKind kind;
    size_t length;
};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isWordPart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || isDigit(c);
}

/// The length of a backslash that joins two lines, with the line end; otherwise 0.
size_t spliceLength(const char* at) {
    if (*at != '\\') return 0;
    size_t length = 1 + std::strspn(at + 1, " \t");
    return at[length] == '\n' ? length + 1 : 0;
}

/// The length of a no-break space or a byte order mark, which pasting leaves behind unseen; otherwise 0.
size_t wideSpaceLength(const char* at) {
    if (at[0] == '\xC2' && at[1] == '\xA0') return 2;
    return at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF' ? 3 : 0;
}

Extent measureWord(const char* start) {
    const char* at = start;
    while (isWordPart(*at) || (uint8_t(*at) >= 0x80 && wideSpaceLength(at) == 0)) ++at;
    return {Identifier, size_t(at - start)};
}

Extent measureDigits(std::string_view text) {
    const ir::NumberExtent number = ir::measureNumber(text);
    return {number.hasPointOrExponent ? Float : Integer, number.length};
}

Extent measureQuoted(const char* start) {
    const char* at = start + 1;
    while (*at != *start && *at != '\n' && *at != 0) {
        at += *at == '\\' && at[1] != 0 ? std::max<size_t>(2, spliceLength(at)) : 1;
    }
    // An unclosed quote takes the rest of its line, so that no line is searched twice.
    if (*at != *start) return {Invalid, size_t(at - start)};
    return {*start == '"' ? String : Character, size_t(at + 1 - start)};
}

/// A zero byte must follow `text`.
Extent measure(std::string_view text) {
    const char* at = text.data();
    auto orAssign = [&](TokenKind kind, size_t length) {
        return at[length] == '=' ? Extent{OtherAssign, length + 1} : Extent{kind, length};
    };
    auto orWithEquals = [&](TokenKind alone, TokenKind with) {
        return at[1] == '=' ? Extent{with, 2} : Extent{alone, 1};
    };
    switch (*at) {
        case '(': return {LeftParen, 1};
        case ')': return {RightParen, 1};
        case '[': return {LeftBracket, 1};
        case ']': return {RightBracket, 1};
        case '{': return {LeftBrace, 1};
        case '}': return {RightBrace, 1};
        case ';': return {Semicolon, 1};
        case ',': return {Comma, 1};
        case '?': return {Question, 1};
        case '~': return {Tilde, 1};
        case '*': return orAssign(Star, 1);
        case '/': return orAssign(Slash, 1);
        case '%': return orAssign(Percent, 1);
        case '^': return orAssign(Caret, 1);
        case '!': return orWithEquals(Not, NotEqual);
        case '=': return orWithEquals(Assign, Equal);
        case ':': return at[1] == ':' ? Extent{Scope, 2} : Extent{Colon, 1};
        case '#': return at[1] == '#' ? Extent{Paste, 2} : Extent{Hash, 1};
        case '+': return at[1] == '+' ? Extent{Increment, 2} : orWithEquals(Plus, AddAssign);
        case '-': return at[1] == '-' ? Extent{Decrement, 2} : orAssign(Minus, 1);
        case '&': return at[1] == '&' ? Extent{AndAnd, 2} : orAssign(Ampersand, 1);
        case '|': return at[1] == '|' ? Extent{OrOr, 2} : orAssign(Bar, 1);
        case '<': return at[1] == '<' ? orAssign(ShiftLeft, 2) : orWithEquals(Less, LessEqual);
        case '>': return at[1] == '>' ? orAssign(ShiftRight, 2) : orWithEquals(Greater, GreaterEqual);
        case '"':
        case '\'': return measureQuoted(at);
        case '.':
            if (isDigit(at[1])) return measureDigits(text);
            return at[1] == '.' && at[2] == '.' ? Extent{Ellipsis, 3} : Extent{Dot, 1};
        default:
            if (isDigit(*at)) return measureDigits(text);
            Extent word = measureWord(at);
            return word.length > 0 ? word : Extent{Invalid, 1};
    }
}

}  // namespace

Token Lexer::next() {
    skipSpace();
    Extent extent = at_ == end_ ? Extent{End, 0} : measure({at_, size_t(end_ - at_)});
    Token token{{at_, extent.length}, here(extent.length), extent.kind, startsLine_, followsSpace_};
    startsLine_ = followsSpace_ = false;
    bool isQuoted = *at_ == '"' || *at_ == '\'';
    if (at_[extent.length] == '\\' || (isQuoted && token.text.find('\n') != std::string_view::npos)) {
        rejoin(token);
    } else {
        at_ += extent.length;
    }
    return token;
}

// Reads a token again that a backslash may have split over lines.
void Lexer::rejoin(Token& token) {
    constexpr size_t kLookAhead = 128;
    std::string joined;
    for (const char* at = at_; at != end_ && *at != '\n' && joined.size() < token.text.size() + kLookAhead;) {
        size_t splice = spliceLength(at);
        if (splice == 0) joined += *at;
        at += std::max<size_t>(splice, 1);
    }
    Extent extent = measure(joined);
    token.kind = extent.kind;
    token.text = arena_->copy(std::string_view(joined).substr(0, extent.length));
    for (size_t left = extent.length; left > 0;) {
        if (skipSplice()) continue;
        ++at_;
        --left;
    }
}

Tokens Lexer::restOfLine() {
    Tokens tokens;
    for (skipSpace(); !startsLine_ && at_ != end_ && tokens.size() <= kMaxTokens; skipSpace()) tokens.push_back(next());
    return tokens;
}

void Lexer::skipSpace() {
    while (true) {
        char c = *at_;
        if (c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v') {
            ++at_;
        } else if (c == '\n') {
            startLine(at_ + 1);
            startsLine_ = true;
        } else if (c == '/' && at_[1] == '/') {
            skipLineComment();
        } else if (c == '/' && at_[1] == '*') {
            skipBlockComment();
        } else if (c == '\\' && skipSplice()) {
            continue;
        } else if (uint8_t(c) >= 0x80 && wideSpaceLength(at_) > 0) {
            at_ += wideSpaceLength(at_);
        } else {
            return;
        }
        followsSpace_ = true;
    }
}

void Lexer::skipLineComment() {
    while (true) {
        at_ += std::strcspn(at_, "\\\n");
        if (*at_ != '\\') return;
        if (!skipSplice()) ++at_;
    }
}

void Lexer::skipBlockComment() {
    ir::Location start = here(2);
    at_ += 2;
    while (at_ != end_ && !(at_[0] == '*' && at_[1] == '/')) {
        if (*at_++ == '\n') startLine(at_);
    }
    if (at_ == end_) {
        openComment_ = start;
    } else {
        at_ += 2;
    }
}

bool Lexer::skipSplice() {
    size_t length = spliceLength(at_);
    if (length > 0) startLine(at_ + length);
    return length > 0;
}

void Lexer::startLine(const char* start) {
    at_ = lineStart_ = start;
    ++line_;
}

ir::Location Lexer::here(size_t length) const {
    return {line_, uint32_t(at_ - lineStart_ + 1), uint16_t(length < UINT16_MAX ? length : UINT16_MAX), file_};
}

Tokens lexAll(std::string_view text, ir::Location location, Arena& arena) {
    std::string terminated = std::string(text) + '\0';
    Lexer lexer(arena.copy(terminated).substr(0, text.size()), 0, arena);
    Tokens tokens;
    for (Token token = lexer.next(); !token.is(End); token = lexer.next()) {
        token.location = location;
        tokens.push_back(token);
    }
    return tokens;
}

}  // namespace spvmix::frontend
