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
    std::unordered_set<std::string_view> namespaces;
    size_t kept = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        Token& token = tokens[i];
        Token next = i + 1 < tokens.size() ? tokens[i + 1] : Token();
        if (token.is(String) && next.is(String)) {
            i = joinStrings(tokens, i, arena);
        } else if (token.is(Identifier) && next.is(Scope) && namespaces.contains(token.text)) {
            ++i;
            continue;
        } else if (token.isWord("unsigned")) {
            bool hasInt = next.text.starts_with("int") && ir::splitNumericName(next.text);
            token.text = hasInt ? arena.copy('u' + std::string(next.text)) : "uint";
            i += hasInt ? 1 : 0;
        } else if (token.is(Identifier) && (kept == 0 || !tokens[kept - 1].is(Dot))) {
            token.kind = reservedKind(token.text);
            if (token.is(Namespace)) namespaces.insert(next.text);
        }
        tokens[kept++] = token;
    }
    tokens.resize(kept);
}

}  // namespace spvmix::frontend
