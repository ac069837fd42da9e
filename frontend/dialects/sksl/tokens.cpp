// SkSL's words for the shared grammar: its keywords and modifiers, and which name starts a declaration.
#include <algorithm>
#include <utility>

#include "frontend/dialects/sksl/codes.h"
#include "frontend/dialects/sksl/sksl.h"
#include "frontend/dialects/sksl/types.h"
#include "frontend/preprocess/lexer.h"
#include "frontend/syntax/lookahead.h"

namespace spvmix::frontend::sksl {
namespace {

constexpr size_t kMaxBracketDepth = 256;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// Followed by kEndPadding End tokens.
Tokens lexFile(const SourceFile& source, Arena& arena, Reporter& reporter) {
    // SkSL joins no lines, so a comment may end in a backslash. The lexer is shown none.
    std::string text = source.text;
    std::replace(text.begin(), text.end(), '\\', '@');
    Lexer lexer(text, 0, arena);
    Tokens tokens;
    for (Token token = lexer.next(); !token.is(TokenKind::End); token = lexer.next()) {
        if (tokens.size() == kMaxTokens) reporter.tooManyTokens(token.location);
        token.text = std::string_view(source.text).substr(token.text.data() - text.data(), token.text.size());
        tokens.push_back(token);
    }
    if (const std::optional<ir::Location> comment = lexer.openComment()) {
        reporter.fatal(syntax_codes::kUnterminated, *comment, "this comment is never closed");
    }
    const ir::Location end = tokens.empty() ? ir::Location{1, 1} : tokens.back().location;
    tokens.resize(tokens.size() + kEndPadding, {.location = end});
    return tokens;
}

class WordClassifier {
public:
    WordClassifier(const Token* input, Arena& arena, Reporter& reporter)
        : at_(input), arena_(arena), reporter_(reporter) {}

    Tokens run() {
        for (; !at_->is(End); ++at_) step();
        emit(End);
        return std::move(output_);
    }

private:
    using enum TokenKind;

    void step() {
        switch (at_->kind) {
            case Identifier: return word();
            case Hash: return directive();
            case Float:
                if (!at_->text.starts_with('.') || !endsOperand()) break;
                // The swizzle of `v.0x`.
                emit(Dot, at_->text.substr(0, 1));
                return emit(Identifier, at_->text.substr(1));
            case Caret:
                if (!at_[1].is(Caret) || at_[1].followsSpace) break;
                emit(OrOr, "^^");
                ++at_;
                return;
            case Scope:
            case String:
            case Character:
                reporter_.tryError(sksl_codes::kNotSksl, at_->location, "SkSL has no " + inQuotes(at_->text));
                output_.push_back({.location = at_->location, .kind = Missing, .isRepair = true});
                return;
            case LeftParen:
            case LeftBracket:
            case LeftBrace:
                if (holdsStatements_.size() > kMaxBracketDepth) {
                    reporter_.fatal(syntax_codes::kNestingLimit, at_->location, "brackets nest more than 256 deep");
                }
                holdsStatements_.push_back(at_->is(LeftBrace) || previous() == For);
                break;
            case Semicolon:
                // Brackets that a broken statement left open must not confuse the next.
                while (!holdsStatements_.back()) holdsStatements_.pop_back();
                break;
            case RightParen:
            case RightBracket:
            case RightBrace:
                if (holdsStatements_.size() > 1) holdsStatements_.pop_back();
                break;
            default: break;
        }
        emit(at_->kind);
    }

    void word() {
        const std::string_view text = at_->text;
        if (previous() == Dot) return emit(Identifier);
        if (const TokenKind kind = reservedKind(text);
            kind != Identifier && !isAmong(text, {"typedef", "cbuffer", "tbuffer", "foreach", "namespace"})) {
            return emit(kind);
        }
        if (isAmong(text, {"const", "uniform", "in", "out", "inout"})) return emit(Modifier);
        if (text == "layout" && at_[1].is(LeftParen)) return layout();
        if (at_[1].is(Identifier)) {
            // Everything is computed in 32 bits, and the driver inlines as it sees fit.
            if (isAmong(text, {"highp", "inline", "noinline"})) return;
            if (isAmong(text, {"mediump", "lowp"})) {
                isNarrowed_ = true;
                return;
            }
            if (text == "precision" && at_[2].is(Identifier) && at_[3].is(Semicolon)) {
                at_ += 2;
                return;
            }
        }
        if (at_ == refusedName_) {
            emit(Identifier);
            output_.back().isRepair = true;
            return;
        }
        emit(startsDeclaration() ? TypeName : Identifier, std::exchange(isNarrowed_, false) ? narrowed(text) : text);
    }

    /// `mediump float` is `half`, which an overload can tell.
    std::string_view narrowed(std::string_view name) {
        const std::optional<SkType> type = builtInType(name);
        return type ? arena_.copy(std::string_view(SkType{type->type, Precision::Half}.text())) : name;
    }

    bool startsDeclaration() {
        constexpr std::array kBefore{End,  Semicolon, LeftBrace, RightBrace, Modifier,
                                     Else, Colon,     LeftParen, RightParen, RightBracket};
        if (!holdsStatements_.back() || std::count(kBefore.begin(), kBefore.end(), previous()) == 0) return false;
        const Token* name = at_ + 1;
        for (int depth = 0; depth > 0 || name->is(LeftBracket); ++name) {
            if (name->is(End) || name->is(Semicolon)) return false;
            depth += name->is(LeftBracket) ? 1 : (name->is(RightBracket) ? -1 : 0);
        }
        if (name != at_ + 1 && name->is(Identifier) && name[1].is(LeftParen) && holdsStatements_.size() == 1) {
            refusedName_ = name;
            reporter_.tryError(sksl_codes::kNotSksl, name->location,
                               "function " + inQuotes(name->text) + " cannot return an array; put it in a struct");
        }
        return name->is(Identifier);
    }

    void layout() {
        if (!at_[2].isWord("color") || !at_[3].is(RightParen)) {
            reporter_.tryError(sksl_codes::kNotSksl, at_[2].location, "the only layout is 'layout(color)'");
            while (!at_->is(RightParen) && !at_[1].is(End)) ++at_;
            return;
        }
        emit(LeftBracket);
        emit(Identifier, kColourLayout);
        emit(RightBracket);
        at_ += 3;
    }

    void directive() {
        if (!output_.empty() || !at_[1].isWord("version") || !isAmong(at_[2].text, {"100", "300"})) {
            reporter_.tryError(sksl_codes::kNotSksl, at_->location,
                               "SkSL has no preprocessor; a file can only start with '#version 100' or '#version 300'");
            while (!at_[1].startsLine && !at_[1].is(End)) ++at_;
            return;
        }
        at_ += 2;
    }

    bool endsOperand() const {
        return previous() == Identifier || previous() == RightParen || previous() == RightBracket;
    }
    TokenKind previous() const { return output_.empty() ? End : output_.back().kind; }

    void emit(TokenKind kind) { emit(kind, at_->text); }
    void emit(TokenKind kind, std::string_view text) {
        output_.push_back({.text = text, .location = at_->location, .kind = kind, .startsLine = at_->startsLine});
    }

    const Token* at_;
    const Token* refusedName_ = nullptr;  // Of a function whose error has been reported.
    Arena& arena_;
    Reporter& reporter_;
    Tokens output_;
    bool isNarrowed_ = false;
    std::vector<bool> holdsStatements_{true};  // For the file, and each open bracket.
};

}  // namespace

Tokens readTokens(const SourceFile& source, Arena& arena, Reporter& reporter) {
    const Tokens input = lexFile(source, arena, reporter);
    return WordClassifier(input.data(), arena, reporter).run();
}

}  // namespace spvmix::frontend::sksl
