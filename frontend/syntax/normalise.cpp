#include "frontend/syntax/normalise.h"

#include <algorithm>
#include <unordered_set>

#include "frontend/preprocess/lexer.h"
#include "frontend/syntax/words.h"
#include "ir/types/type_names.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

/// The index after the shader's name and generic parameters, or the end.
size_t findBaseList(const Tokens& tokens, std::string_view shader) {
    for (size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (!(tokens[i].isWord("shader") || tokens[i].isWord("class")) || !tokens[i + 1].isWord(shader)) continue;
        while (i < tokens.size() && !tokens[i].is(Colon) && !tokens[i].is(LeftBrace)) ++i;
        return i;
    }
    return tokens.size();
}

/// Joins the strings from `first` on into it, and gives the index of the last.
size_t joinStrings(Tokens& tokens, size_t first, Arena& arena) {
    std::string text = "\"";
    size_t i = first;
    for (; i < tokens.size() && tokens[i].is(String); ++i) text += tokens[i].text.substr(1, tokens[i].text.size() - 2);
    tokens[first].text = arena.copy(text + '"');
    return i - 1;
}

using Namespaces = std::unordered_set<std::string_view>;

/// Notes the names of `A.B` or `A::B` after the word `namespace`, and leaves dots between them.
void readNamespacePath(Tokens& tokens, size_t first, Namespaces& namespaces) {
    for (size_t i = first; i < tokens.size() && tokens[i].is(Identifier); i += 2) {
        namespaces.insert(tokens[i].text);
        if (i + 1 == tokens.size() || (!tokens[i + 1].is(Dot) && !tokens[i + 1].is(Scope))) return;
        tokens[i + 1].kind = Dot;
    }
}

/// After any other name, `::` reaches into a struct or shader.
bool startsQualifiedName(const Token& token, const Token& next, TokenKind before, const Namespaces& namespaces) {
    if (token.is(Scope))
        return next.is(Identifier) && before != Identifier && before != Greater && before != ShiftRight;
    return token.is(Identifier) && next.is(Scope) && before != Dot && namespaces.contains(token.text);
}

/// Joins `A::B::c` or `::c` from `first` on into one identifier there, and gives the index of its last token.
size_t joinQualifiedName(Tokens& tokens, size_t first, const Namespaces& namespaces, Arena& arena) {
    size_t last = tokens[first].is(Scope) ? first + 1 : first;
    while (last + 2 < tokens.size() && namespaces.contains(tokens[last].text) && tokens[last + 1].is(Scope) &&
           tokens[last + 2].is(Identifier)) {
        last += 2;
    }
    std::string text;
    for (size_t i = first; i <= last; ++i) text += tokens[i].text;
    tokens[first] = tokens[last];
    tokens[first].text = arena.copy(text);
    return last;
}

}  // namespace

void substituteMemberNames(Tokens& tokens, const ParseOptions& options, Arena& arena, Reporter& reporter) {
    if (options.substitutions.empty()) return;
    size_t i = findBaseList(tokens, options.substitutedShader);
    Tokens result(tokens.begin(), tokens.begin() + ptrdiff_t(i));
    for (int depth = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (token.is(LeftBrace)) ++depth;
        if (token.is(RightBrace) && --depth <= 0) break;
        auto found = std::find_if(options.substitutions.begin(), options.substitutions.end(),
                                  [&](const Substitution& candidate) { return token.isWord(candidate.parameter); });
        if (found == options.substitutions.end()) {
            result.push_back(token);
        } else {
            Tokens replacement = lexAll(found->text, token.location, arena);
            result.insert(result.end(), replacement.begin(), replacement.end());
            if (result.size() > kMaxTokens) reporter.tooManyTokens(token.location);
        }
    }
    result.insert(result.end(), tokens.begin() + ptrdiff_t(i), tokens.end());
    tokens = std::move(result);
}

void normalise(Tokens& tokens, Arena& arena) {
    Namespaces namespaces{"vk"};
    size_t kept = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        Token& token = tokens[i];
        Token next = i + 1 < tokens.size() ? tokens[i + 1] : Token();
        if (token.is(String) && next.is(String)) {
            i = joinStrings(tokens, i, arena);
        } else if (startsQualifiedName(token, next, kept == 0 ? End : tokens[kept - 1].kind, namespaces)) {
            i = joinQualifiedName(tokens, i, namespaces, arena);
        } else if (token.isWord("unsigned")) {
            bool hasInt = next.text.starts_with("int") && ir::splitNumericName(next.text);
            token.text = hasInt ? arena.copy('u' + std::string(next.text)) : "uint";
            i += hasInt ? 1 : 0;
        } else if (token.is(Identifier) && (kept == 0 || !tokens[kept - 1].is(Dot))) {
            token.kind = reservedKind(token.text);
            if (token.is(Namespace)) readNamespacePath(tokens, i + 1, namespaces);
        }
        tokens[kept++] = token;
    }
    tokens.resize(kept);
}

}  // namespace spvmix::frontend
