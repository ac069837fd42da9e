#include "frontend/syntax/syntax_errors.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

struct Expectation {
    TokenKind kind;
    std::string_view description;
    bool isMissingAfter = false;  // The fault is at the end of the token before.
};

// The first that the grammar would take is named: what completes a construct says more than what could continue it.
constexpr Expectation kExpectations[] = {
    {If, "a statement"},
    {Cbuffer, "a declaration"},
    {Integer, "an expression"},
    {TypeName, "a type"},
    {Identifier, "a name"},
    {Semicolon, "';'", true},
    {RightParen, "')'", true},
    {RightBracket, "']'", true},
    {GenericClose, "'>'", true},
    {LeftBrace, "'{'"},
    {Case, "'case' or 'default'"},
    {RightBrace, "'}'", true},
    {Colon, "':'", true},
    {End, "the end of the text"},
    {Assign, "'='"},
    {LeftParen, "'('"},
    {In, "'in'"},
    {While, "'while'"},
    {Params, "'params'"},
    {Greater, "'>'"},
};

std::string describe(const Token& token) {
    if (token.is(End)) return "the end of the text";
    if (token.is(Invalid) && token.text[0] == '"') return "a string with no closing quote";
    if (token.is(Invalid) && token.text[0] == '\'') return "a stray apostrophe";
    if (token.is(Invalid) && uint8_t(token.text[0]) < ' ') return "a control character";
    return inQuotes(token.text);
}

/// The latest '{' that is still open at the end, or null.
const Token* findOpenBrace(const Tokens& tokens) {
    int depth = 0;
    for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
        if (token->is(RightBrace)) ++depth;
        if (token->is(LeftBrace) && depth-- == 0) return &*token;
    }
    return nullptr;
}

}  // namespace

void reportUnexpected(const Tokens& tokens, size_t found, const std::function<bool(TokenKind)>& isExpected,
                      Reporter& reporter) {
    const Token& token = tokens[found];
    Expectation expected{End, "something else"};
    for (const Expectation& candidate : kExpectations) {
        if (!isExpected(candidate.kind)) continue;
        expected = candidate;
        break;
    }
    if (token.is(End) && isExpected(RightBrace)) expected = {RightBrace, "'}'", true};

    ir::Location location = token.location;
    if (found > 0 && !token.is(Invalid)) {
        ir::Location before = tokens[found - 1].location;
        bool isApart = before.line != location.line || before.file != location.file;
        if (token.is(End) || (expected.isMissingAfter && (isApart || token.is(RightBrace)))) {
            location = {before.line, before.column + before.length, 1, before.file};
        }
    }
    reporter.error(syntax_codes::kSyntax, location,
                   "expected " + std::string(expected.description) + ", found " + describe(token));
    if (const Token* brace = token.is(End) ? findOpenBrace(tokens) : nullptr) {
        reporter.note(brace->location, "this '{' is never closed");
    }
}

size_t findResumption(const Tokens& tokens, size_t start, size_t fault) {
    int depth = 0;
    int headerSemicolons = 0;  // Still to come in the header of a `for`.
    size_t i = start;
    for (; !tokens[i].is(End); ++i) {
        TokenKind kind = tokens[i].kind;
        if (kind == For) headerSemicolons = 2;
        if (kind == LeftBrace) {
            ++depth;
            headerSemicolons = 0;
        }
        if (kind == RightBrace && depth-- == 0) break;
        bool isEnd = kind == RightBrace || (kind == Semicolon && headerSemicolons-- <= 0);
        TokenKind next = tokens[i + 1].kind;
        bool goesOn = next == Else || next == Comma || next == RightParen || (next == While && tokens[start].is(Do));
        if (isEnd && depth == 0 && i >= fault && !goesOn) return i + 1;
    }
    return i;
}

}  // namespace spvmix::frontend
