#include "frontend/syntax/lookahead.h"
#include "ir/types/type_names.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

constexpr int kReach = 256;

bool endsSearch(TokenKind kind) {
    return kind == End || kind == Semicolon || kind == LeftBrace || kind == RightBrace;
}

/// The token after any `[...]` that start at `at`, or null if one is not closed nearby.
const Token* afterSizes(const Token* at) {
    for (int depth = 0, left = kReach; depth > 0 || at->is(LeftBracket); ++at) {
        if (endsSearch(at->kind) || --left == 0) return nullptr;
        depth += at->is(LeftBracket) ? 1 : at->is(RightBracket) ? -1 : 0;
    }
    return at;
}

}  // namespace

const Token* afterGenericArguments(const Token* less) {
    int angles = 1, brackets = 0;
    for (const Token* at = less + 1; at - less < kReach && !endsSearch(at->kind); ++at) {
        switch (at->kind) {
            case LeftParen:
            case LeftBracket: ++brackets; break;
            case RightParen:
            case RightBracket:
                if (--brackets < 0) return nullptr;
                break;
            case Less:
                if (brackets == 0) ++angles;
                break;
            case Greater:
            case ShiftRight:
                if (brackets == 0) angles -= at->is(Greater) ? 1 : 2;
                if (angles <= 0) return at + 1;
                break;
            case AndAnd:
            case OrOr:
            case Question:
            case Assign:
                if (brackets == 0) return nullptr;
                break;
            default: break;
        }
    }
    return nullptr;
}

const Token* afterNestedNames(const Token* at) {
    for (int left = kReach; at && at->is(Scope) && at[1].is(Identifier) && left > 0; --left) {
        at = at[2].is(Less) && at[1].namesTemplate ? afterGenericArguments(at + 2) : at + 2;
    }
    return at;
}

bool startsDeclaration(const Token* name, bool mayBeDotted) {
    const Token* at = name + 1;
    while (mayBeDotted && at->is(Dot) && at[1].is(Identifier)) at += 2;
    if (at->is(Less)) at = afterGenericArguments(at);
    at = afterNestedNames(at);
    if (at) at = afterSizes(at);
    return at && at->is(Identifier);
}

bool startsFunction(const Token* first) {
    const Token* at = afterSizes(first);
    while (at && at - first < kReach && at->is(Identifier) && asModifier(at)) ++at;
    return at && at->is(Identifier) && at[1].is(Identifier) && at[2].is(LeftParen) && at->text != "mixin";
}

bool startsCast(const Token* paren) {
    const Token* at = paren + 1;
    while (at->is(Identifier) && asModifier(at)) ++at;
    if (!at->is(Identifier)) return false;
    const Token* name = at++;
    bool isTemplate = at->is(Less) && (name->namesTemplate || ir::takesTypeArguments(name->text));
    if (isTemplate) at = afterGenericArguments(at);
    // `(Limits<T>::value) - 1` is a difference.
    if (at && at->is(Scope)) isTemplate = false;
    at = afterNestedNames(at);
    if (at) at = afterSizes(at);
    if (!at || !at->is(RightParen)) return false;
    switch (at[1].kind) {
        case Identifier:
        case Integer:
        case Float:
        case Character:
        case Bool:
        case LeftParen:
        case Not:
        case Tilde: return true;
        case Increment:
        case Decrement: return at[2].is(Identifier) || at[2].is(LeftParen);
        case Plus:
        case Minus: return isTemplate || name != paren + 1 || ir::splitNumericName(name->text);
        default: return false;
    }
}

bool startsBlock(const Token* word) {
    if (!word->isWord("block") || !word[1].is(Identifier)) return false;
    if (!word[2].is(Colon)) return word[2].is(LeftBrace) || word[2].is(Less);
    // In `block x : register(b0);` and `block x : SEMANTIC;` the word is a type.
    return !word[4].is(LeftParen) && !word[4].is(Semicolon);
}

const ModifierWord* asModifier(const Token* word) {
    TokenKind next = word[1].kind;
    if (next != Identifier && next != Struct && next != TemplateHeader && next != Typedef) return nullptr;
    const ModifierWord* modifier = findModifier(word->text);
    if (!modifier || modifier->isReserved) return modifier;
    // In `line first;` the word is a type.
    TokenKind after = word[2].kind;
    bool isType = after == Semicolon || after == Assign || after == Comma || after == RightParen || after == Colon ||
                  after == LeftBracket || after == LeftParen;
    return isType ? nullptr : modifier;
}

}  // namespace spvmix::frontend
