// An effect that says `mixin macro M = P.k;` often shares a file with the shader that reads `M`. That file is then
// preprocessed with `M` defined, which must leave the effect as it is.
#pragma once

#include "frontend/preprocess/token.h"

namespace spvmix::frontend {

/// Follows a file's tokens, before expansion, to find the names of macros and keys in `effect` and `params` blocks.
class EffectNames {
public:
    /// Whether `token`, the next of the file, is such a name.
    bool take(const Token& token) {
        const bool isName = depth_ > 0 && token.is(TokenKind::Identifier) && expectsName();
        if (token.is(TokenKind::LeftBrace) && depth_ > 0) {
            ++depth_;
        } else if (token.is(TokenKind::LeftBrace) && last_.is(TokenKind::Identifier)) {
            isInParams_ = beforeLast_.isWord("params");
            depth_ = isInParams_ || beforeLast_.isWord("effect") ? 1 : 0;
        } else if (token.is(TokenKind::RightBrace) && depth_ > 0) {
            --depth_;
        }
        beforeLast_ = last_;
        last_ = token;
        return isName;
    }

private:
    bool expectsName() const {
        if (last_.is(TokenKind::Dot)) return true;
        return isInParams_ ? last_.is(TokenKind::Identifier) : beforeLast_.isWord("mixin") && last_.isWord("macro");
    }

    Token last_;
    Token beforeLast_;
    uint32_t depth_ = 0;  // Of braces, from the block's own.
    bool isInParams_ = false;
};

}  // namespace spvmix::frontend
