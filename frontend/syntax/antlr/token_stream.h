// Shows our tokens to ANTLR without copying them.
#pragma once

#include <SdslParser.h>

#include "frontend/preprocess/token.h"

namespace spvmix::frontend {

using Grammar = spvmix_grammar::SdslParser;

#define SPVMIX_CHECK_NUMBER(name) static_assert(size_t(TokenKind::name) == size_t(Grammar::name));
SPVMIX_GRAMMAR_TOKENS(SPVMIX_CHECK_NUMBER)
#undef SPVMIX_CHECK_NUMBER

class TokenAdapter final : public antlr4::Token {
public:
    explicit TokenAdapter(const frontend::Token& token) : token_(&token) {}

    const frontend::Token& token() const { return *token_; }

    size_t getType() const override {
        if (token_->kind == TokenKind::End) return antlr4::Token::EOF;
        return size_t(token_->kind < TokenKind::Hash ? token_->kind : TokenKind::Invalid);
    }

    // Only ANTLR's own messages, which are not used, would read these.
    std::string getText() const override { return std::string(token_->text); }
    std::string toString() const override { return getText(); }
    size_t getLine() const override { return token_->location.line; }
    size_t getCharPositionInLine() const override { return token_->location.column; }
    size_t getChannel() const override { return DEFAULT_CHANNEL; }
    size_t getTokenIndex() const override { return INVALID_INDEX; }
    size_t getStartIndex() const override { return INVALID_INDEX; }
    size_t getStopIndex() const override { return INVALID_INDEX; }
    antlr4::TokenSource* getTokenSource() const override { return nullptr; }
    antlr4::CharStream* getInputStream() const override { return nullptr; }

private:
    const frontend::Token* token_;
};

inline const Token& ours(const antlr4::Token* token) {
    return static_cast<const TokenAdapter*>(token)->token();
}

class TokenStream final : public antlr4::TokenStream {
public:
    /// The last token is an End.
    explicit TokenStream(const Tokens& tokens)
        : adapters_(tokens.begin(), tokens.end()), first_(adapters_.data()), last_(&adapters_.back()), at_(first_) {}

    antlr4::Token* LT(ssize_t k) override {
        ssize_t offset = k > 0 ? k - 1 : k;
        return offset < first_ - at_ ? nullptr : offset > last_ - at_ ? last_ : at_ + offset;
    }
    size_t LA(ssize_t k) override {
        const antlr4::Token* token = k == 1 ? at_ : LT(k);
        return token ? token->getType() : 0;
    }
    void consume() override { at_ += at_ == last_ ? 0 : 1; }
    size_t index() override { return size_t(at_ - first_); }
    void seek(size_t index) override { at_ = first_ + index; }
    size_t size() override { return adapters_.size(); }
    antlr4::Token* get(size_t index) const override { return first_ + index; }
    ssize_t mark() override { return 0; }
    void release(ssize_t) override {}

    antlr4::TokenSource* getTokenSource() const override { return nullptr; }
    std::string getSourceName() const override { return {}; }
    std::string getText() override { return {}; }
    std::string getText(const antlr4::misc::Interval&) override { return {}; }
    std::string getText(antlr4::RuleContext*) override { return {}; }
    std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }

private:
    std::vector<TokenAdapter> adapters_;
    TokenAdapter* first_;
    TokenAdapter* last_;
    TokenAdapter* at_;
};

}  // namespace spvmix::frontend
