#include "frontend/preprocess/block_scope.h"

namespace spvmix::frontend {

bool BlockScope::take(const Token& token, MacroTable& macros, std::vector<uint16_t>& readOnce) {
    if (token.is(TokenKind::LeftBrace)) {
        if (depth_ > 0) {
            ++depth_;
        } else if (state_ == State::BlockName || state_ == State::Bases) {
            depth_ = 1;
            readOnceBefore_ = readOnce.size();
            macros.save();
        }
        state_ = State::Start;
    } else if (token.is(TokenKind::RightBrace)) {
        if (depth_ > 0 && --depth_ == 0) {
            readOnce.resize(readOnceBefore_);
            macros.restore();
        }
        state_ = State::Start;
    } else {
        state_ = depth_ == 0 ? nextOutside(token) : nextInside(token, macros);
    }
    return state_ == State::KeywordName;
}

BlockScope::State BlockScope::nextOutside(const Token& token) const {
    if (token.is(TokenKind::Semicolon)) return State::Start;
    switch (state_) {
        case State::BlockWord: return token.is(TokenKind::Identifier) ? State::BlockName : State::Other;
        case State::BlockName: return token.is(TokenKind::Colon) ? State::Bases : State::Other;
        case State::Bases: return State::Bases;
        case State::Start:
            if (token.isWord("block")) return State::BlockWord;
            if (token.isWord("vertex") || token.isWord("fragment")) return State::Start;
            [[fallthrough]];
        default: return token.is(TokenKind::RightBracket) ? State::Start : State::Other;
    }
}

BlockScope::State BlockScope::nextInside(const Token& token, MacroTable& macros) {
    const bool endsValue = token.is(TokenKind::Semicolon) || token.is(TokenKind::Comma);
    if (state_ == State::KeywordValue && endsValue && !macros.find(definition_.front())) macros.define(definition_);
    if (token.is(TokenKind::Semicolon)) return State::Start;
    switch (state_) {
        case State::Start: return depth_ == 1 && token.isWord("keyword") ? State::KeywordWord : State::Other;
        case State::KeywordWord:
            definition_ = {token};
            return token.is(TokenKind::Identifier) ? State::KeywordName : State::Other;
        case State::KeywordName: return token.is(TokenKind::Assign) ? State::KeywordValue : State::Other;
        case State::KeywordValue: definition_.push_back(token); return endsValue ? State::Other : State::KeywordValue;
        default: return State::Other;
    }
}

}  // namespace spvmix::frontend
