#include "frontend/syntax/direct3d_effects.h"

#include <span>

namespace spvmix::frontend {
namespace {

using enum TokenKind;

/// How many tokens the technique at the start of `rest` has, or 0 if there is none.
size_t measureTechnique(std::span<const Token> rest) {
    if (!rest[0].isWord("technique") && !rest[0].isWord("technique10") && !rest[0].isWord("technique11")) return 0;
    size_t length = rest.size() > 1 && rest[1].is(Identifier) ? 2 : 1;
    if (length == rest.size() || !rest[length].is(LeftBrace)) return 0;
    int depth = 0;
    do {
        depth += rest[length].is(LeftBrace) ? 1 : rest[length].is(RightBrace) ? -1 : 0;
    } while (++length < rest.size() && depth > 0);
    return length;
}

/// 2 if `rest` starts with `= sampler_state {`, and otherwise 0.
size_t measureSamplerState(std::span<const Token> rest) {
    return rest.size() > 2 && rest[0].is(Assign) && rest[1].isWord("sampler_state") && rest[2].is(LeftBrace) ? 2 : 0;
}

}  // namespace

void dropDirect3dEffectSyntax(Tokens& tokens) {
    size_t kept = 0;
    TokenKind previous = Semicolon;
    for (size_t i = 0; i < tokens.size();) {
        const std::span<const Token> rest = std::span(tokens).subspan(i);
        const bool startsItem = previous == Semicolon || previous == LeftBrace || previous == RightBrace;
        if (const size_t dropped = startsItem ? measureTechnique(rest) : measureSamplerState(rest); dropped > 0) {
            i += dropped;
            continue;
        }
        previous = rest[0].kind;
        tokens[kept++] = tokens[i++];
    }
    tokens.resize(kept);
}

}  // namespace spvmix::frontend
