#include "frontend/syntax/syntax_errors.h"
#include "frontend/syntax/repair.h"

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

void report(const SyntaxError& error, const Tokens& tokens, Reporter& reporter) {
    const size_t found = error.found;
    const Token& token = tokens[found];
    Expectation expected{End, "something else"};
    for (const Expectation& candidate : kExpectations) {
        if (!error.expects(candidate.kind)) continue;
        expected = candidate;
        break;
    }
    if (token.is(End) && error.expects(RightBrace)) expected = {RightBrace, "'}'", true};

    const Token& before = tokens[found == 0 ? 0 : found - 1];
    const bool isAfterPrevious =
        found > 0 && !token.is(Invalid) &&
        (token.is(End) || (expected.isMissingAfter && (areApart(before, token) || token.is(RightBrace))));
    if (!reporter.tryError(syntax_codes::kSyntax, isAfterPrevious ? endOf(before, 1) : token.location,
                           "expected " + std::string(expected.description) + ", found " + describe(token))) {
        return;
    }
    if (isAfterPrevious && expected.isMissingAfter) {
        reporter.latest().suggestion = expected.description.substr(1, expected.description.size() - 2);
    }
    if (const Token* brace = token.is(End) ? findOpenBrace(tokens) : nullptr) {
        reporter.note(brace->location, "this '{' is never closed");
    }
}

}  // namespace spvmix::frontend
