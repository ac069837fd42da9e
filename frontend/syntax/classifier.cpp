#include "frontend/syntax/classifier.h"

#include <utility>

#include "frontend/syntax/lookahead.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;

constexpr size_t kMaxNesting = 256;

/// What a pair of brackets holds. Those up to Values are braces.
enum class BracketContext : uint8_t {
    Items,
    Members,
    Fields,
    Clauses,
    Statements,
    States,
    Values,
    Other,
    Condition,
    ForHeader,
    ForeachHeader,
    Attributes,
    Generics,
    Annotations,
};

/// What the declaration or statement being read is, as far as that is known. It decides what its '{' will hold.
enum class DeclarationKind : uint8_t {
    Unknown,
    Namespace,
    Shader,
    Block,
    Struct,
    Effect,
    Variable,
    Label,
    Mixin,
    SurfaceBlock,
    Clauses,
    Use,
    Link
};

struct Level {
    BracketContext holds = BracketContext::Items;
    TokenKind closer = End;
    bool isInEffect = false;
    bool isBlockBody = false;  // Of a `block`.
    DeclarationKind head = DeclarationKind::Unknown;
};

class Classifier {
public:
    Classifier(const Token* input, StartRule rule, Reporter& reporter, Tokens& output)
        : at_(input), reporter_(reporter), output_(output), isAtStart_(rule == StartRule::File) {
        levels_.push_back({isAtStart_ ? BracketContext::Items : BracketContext::Other});
    }

    void run() {
        for (; at_->kind != End; ++at_) step(std::exchange(isAtStart_, false));
        emit(End);
    }

private:
    void step(bool isFirst) {
        switch (at_->kind) {
            case Identifier: return word(isFirst);
            case LeftParen: return openParen();
            case LeftBracket:
                return open(LeftBracket, isFirst ? BracketContext::Attributes : BracketContext::Other, RightBracket);
            case LeftBrace: return open(LeftBrace, braceContent(), RightBrace);
            case RightParen:
            case RightBracket:
            case RightBrace: return close();
            case Less: return less();
            case Greater:
            case ShiftRight: return greater();
            case Semicolon: endStatement(); break;
            case Colon:
                isAtStart_ = level().head == DeclarationKind::Label;
                if (isAtStart_) level().head = DeclarationKind::Unknown;
                break;
            case Assign:
                // Direct3D 9 wrote `= sampler_state { ... }` for a block of states.
                if (!at_[1].isWord("sampler_state") || !at_[2].is(LeftBrace)) break;
                ++at_;
                return;
            case Else:
            case Do:
            case Typedef: isAtStart_ = true; break;
            case Case:
            case Default: level().head = DeclarationKind::Label; break;
            case Namespace: level().head = DeclarationKind::Namespace; break;
            case Struct: level().head = DeclarationKind::Struct; break;
            case Cbuffer:
            case Tbuffer: level().head = DeclarationKind::Block; break;
            default: break;
        }
        emit(at_->kind);
    }

    void word(bool isFirst) {
        TokenKind before = previous();
        if (before == Dot) return emit(Identifier);
        if (level().holds == BracketContext::Clauses) return emit(isFirst ? clauseKeyword() : linkingKeyword(before));
        if (TokenKind keyword = isFirst ? leadingKeyword() : innerKeyword(before); keyword != Identifier) {
            return emit(keyword);
        }
        if (isFirst && level().holds == BracketContext::Items && skipTechnique()) return;
        if (level().isInEffect && at_->text == "new" && at_[1].is(Identifier)) return;
        bool namesElement = level().holds == BracketContext::ForeachHeader && at_[1].isWord("in");
        if (const ModifierWord* modifier = namesElement ? nullptr : asModifier(at_)) {
            isAtStart_ = isFirst;
            if (modifier->flags != 0) emit(Modifier);
            return;
        }
        bool isType = isFirst && (level().holds <= BracketContext::Fields || before == Modifier || before == Typedef ||
                                  startsDeclaration(at_, level().isInEffect));
        if (!isType) return emit(Identifier);
        level().head = DeclarationKind::Variable;
        type_ = at_;
        if (at_->packsRows && level().holds <= BracketContext::Fields) packRows();
        emit(TypeName);
    }

    TokenKind leadingKeyword() {
        std::string_view text = at_->text;
        auto begin = [&](DeclarationKind head, TokenKind kind) {
            level().head = head;
            return kind;
        };
        if (level().holds == BracketContext::Items) {
            if (text == "shader" || text == "class") return begin(DeclarationKind::Shader, Shader);
            if (text == "effect") return begin(DeclarationKind::Effect, Effect);
            if (text == "params") return begin(DeclarationKind::Block, Params);
            if (startsBlock(at_)) return begin(DeclarationKind::SurfaceBlock, BlockWord);
            if (startsBlock(at_ + 1)) {
                isAtStart_ = true;
                return Section;
            }
            const bool hasBody = at_[1].is(Identifier) && at_[2].is(LeftBrace);
            if (text == "template" && hasBody) return begin(DeclarationKind::Clauses, TemplateWord);
            if (text == "surface" && hasBody) return begin(DeclarationKind::Clauses, SurfaceWord);
        }
        if (level().isBlockBody && text == "keyword" && at_[1].is(Identifier) && !at_[2].is(LeftParen)) {
            return KeywordWord;
        }
        if (level().holds <= BracketContext::Members && text == "rgroup") return begin(DeclarationKind::Block, Rgroup);
        if (level().isInEffect && text == "mixin") return begin(DeclarationKind::Mixin, Mixin);
        if (text == "using" && (level().holds == BracketContext::Items || level().isInEffect)) return Using;
        return Identifier;
    }

    /// A block or an entry may have any of these names, as none is followed by another name.
    TokenKind clauseKeyword() {
        static constexpr std::pair<std::string_view, TokenKind> kWords[] = {
            {"setting", Setting},     {"customization", Customization},
            {"customize", Customize}, {"pass", PassWord},
            {"use", UseWord},         {"link", LinkWord},
            {"fallback", Fallback}};
        if (at_[1].is(LeftBrace)) return Section;
        if (!at_[1].is(Identifier) && !at_[1].is(String)) return Identifier;
        for (const auto& [text, kind] : kWords) {
            if (at_->text != text) continue;
            level().head = kind == UseWord    ? DeclarationKind::Use
                           : kind == LinkWord ? DeclarationKind::Link
                                              : DeclarationKind::Unknown;
            return kind;
        }
        return Identifier;
    }

    TokenKind linkingKeyword(TokenKind before) {
        if (before != Identifier && before != RightParen) return Identifier;
        if (level().head == DeclarationKind::Link && at_->text == "in") return In;
        return level().head == DeclarationKind::Use && at_->text == "as" ? As : Identifier;
    }

    TokenKind innerKeyword(TokenKind before) {
        std::string_view text = at_->text;
        if (before == Colon && at_[1].is(LeftParen) && level().holds != BracketContext::Statements) {
            return text == "register" ? Register : text == "packoffset" ? Packoffset : Identifier;
        }
        if (before == Using && text == "params" && level().isInEffect) return Params;
        if (before == Identifier && level().holds == BracketContext::ForeachHeader && text == "in") return In;
        if (before != Mixin) return Identifier;
        if (text == "clone" && at_[1].is(Semicolon)) return Clone;
        if (!at_[1].is(Identifier) && !at_[1].is(LeftParen) && !at_[1].is(String)) return Identifier;
        if (text == "compose") return Compose;
        if (text == "macro") return MacroWord;
        if (text == "child") return Child;
        return text == "remove" ? Remove : text == "clone" ? Clone : Identifier;
    }

    /// The techniques of a Direct3D effect file mean nothing to a shader compiler.
    bool skipTechnique() {
        if (at_->text != "technique" && at_->text != "technique10" && at_->text != "technique11") return false;
        const Token* at = at_ + (at_[1].is(Identifier) ? 2 : 1);
        if (!at->is(LeftBrace)) return false;
        for (int depth = 1; depth > 0 && !at[1].is(End);) {
            ++at;
            depth += at->is(LeftBrace) ? 1 : at->is(RightBrace) ? -1 : 0;
        }
        at_ = at;
        isAtStart_ = true;
        return true;
    }

    /// Carries out `#pragma pack_matrix(row_major)` on the member whose type is at hand.
    void packRows() {
        if (at_->text != "matrix" && !isMatrixTypeName(at_->text)) return;
        for (auto token = output_.rbegin(); token != output_.rend() && token->is(Modifier); ++token) {
            if (token->text == "column_major") return;
        }
        output_.push_back({"row_major", at_->location, Modifier});
    }

    void openParen() {
        switch (previous()) {
            case If:
            case While:
            case Switch: return open(LeftParen, BracketContext::Condition, RightParen);
            case For: return open(LeftParen, BracketContext::ForHeader, RightParen);
            case Foreach: return open(LeftParen, BracketContext::ForeachHeader, RightParen);
            case Identifier:
                if (level().head == DeclarationKind::Variable) level().head = DeclarationKind::Unknown;
                return open(LeftParen, BracketContext::Other, RightParen);
            case GenericClose:
            case Register:
            case Packoffset: return open(LeftParen, BracketContext::Other, RightParen);
            default: return open(startsCast(at_) ? CastOpen : LeftParen, BracketContext::Other, RightParen);
        }
    }

    BracketContext braceContent() {
        if (previous() == Assign || level().holds >= BracketContext::Values) return BracketContext::Values;
        if (level().holds == BracketContext::Clauses) return BracketContext::Clauses;
        switch (level().head) {
            case DeclarationKind::Namespace: return BracketContext::Items;
            case DeclarationKind::Clauses: return BracketContext::Clauses;
            case DeclarationKind::SurfaceBlock:
            case DeclarationKind::Shader:
            case DeclarationKind::Block: return BracketContext::Members;
            case DeclarationKind::Struct: return BracketContext::Fields;
            case DeclarationKind::Variable: return requireStateType();
            default: return BracketContext::Statements;
        }
    }

    /// To the grammar a misspelt `shader Name {` is a variable with a block of states, and its errors would mislead.
    BracketContext requireStateType() {
        std::string_view type = type_->text;
        if (type.ends_with("State") || type.starts_with("sampler") || type.starts_with("Sampler"))
            return BracketContext::States;
        if (type == "void" || isNumericTypeName(type)) {
            reporter_.fatal(syntax_codes::kSyntax, at_->location, "expected '(', '=' or ';', found '{'");
        }
        std::string keywords =
            level().holds == BracketContext::Items ? "'shader', 'effect', 'params'" : "'cbuffer', 'rgroup'";
        reporter_.fatal(syntax_codes::kSyntax, type_->location,
                        "expected " + keywords + " or 'struct' to start a block, found " + inQuotes(type));
    }

    void less() {
        if (level().head != DeclarationKind::Shader && at_[1].is(Identifier) && at_[2].is(Identifier) &&
            at_[3].is(Assign)) {
            return open(Less, BracketContext::Annotations, Greater);
        }
        if (opensGenerics()) return open(GenericOpen, BracketContext::Generics, Greater);
        emit(Less);
    }

    bool opensGenerics() {
        if (previous() == TypeName || level().head == DeclarationKind::Shader ||
            level().head == DeclarationKind::SurfaceBlock)
            return true;
        const Token* after = previous() == Identifier ? afterGenericArguments(at_) : nullptr;
        if (!after) return false;
        return after->is(Dot) || after->is(Scope) || level().head == DeclarationKind::Mixin ||
               isTemplateName(output_.back().text);
    }

    void greater() {
        BracketContext holds = level().holds;
        if (holds == BracketContext::Annotations && previous() == Semicolon) levels_.pop_back();
        if (holds != BracketContext::Generics) return emit(at_->kind);
        bool closesTwo = at_->is(ShiftRight);
        if (closesTwo && levels_[levels_.size() - 2].holds != BracketContext::Generics) return emit(ShiftRight);
        for (int left = closesTwo ? 2 : 1; left > 0; --left) {
            levels_.pop_back();
            emit(GenericClose);
        }
    }

    void open(TokenKind kind, BracketContext holds, TokenKind closer) {
        if (levels_.size() > kMaxNesting) {
            reporter_.fatal(syntax_codes::kNestingLimit, at_->location, "brackets nest more than 256 deep");
        }
        levels_.push_back({holds, closer, level().isInEffect || level().head == DeclarationKind::Effect,
                           level().head == DeclarationKind::SurfaceBlock});
        isAtStart_ = holds <= BracketContext::Statements || holds == BracketContext::ForHeader;
        emit(kind);
    }

    // Brackets that do not match are the parser's to report. Here they must only not confuse what follows.
    void close() {
        emit(at_->kind);
        while (at_->is(RightBrace) && levels_.size() > 1 && level().closer != RightBrace) levels_.pop_back();
        if (level().closer != at_->kind) return;
        BracketContext held = level().holds;
        levels_.pop_back();
        if (held == BracketContext::Values || held == BracketContext::Other) return;
        if (held == BracketContext::Fields || held == BracketContext::States) {
            if (continuesDeclaration(held)) return;
            output_.push_back({";", at_->location, Semicolon});
        }
        level().head = DeclarationKind::Unknown;
        isAtStart_ = true;
    }

    /// The ';' after a struct or a block of states is optional.
    bool continuesDeclaration(BracketContext held) const {
        if (at_[1].is(Semicolon) || at_[1].is(Comma)) return true;
        TokenKind after = at_[2].kind;
        return held == BracketContext::Fields && at_[1].is(Identifier) &&
               (after == Semicolon || after == Comma || after == LeftBracket || after == Assign || after == Colon);
    }

    void endStatement() {
        if (level().holds == BracketContext::ForHeader || level().holds == BracketContext::Annotations) return;
        while (levels_.size() > 1 && level().closer != RightBrace) levels_.pop_back();
        level().head = DeclarationKind::Unknown;
        isAtStart_ = level().holds <= BracketContext::Statements;
    }

    Level& level() { return levels_.back(); }
    TokenKind previous() const { return output_.empty() ? End : output_.back().kind; }

    void emit(TokenKind kind) {
        output_.push_back(*at_);
        output_.back().kind = kind;
    }

    const Token* at_;
    const Token* type_ = nullptr;  // The latest TypeName.
    Reporter& reporter_;
    Tokens& output_;
    std::vector<Level> levels_;
    bool isAtStart_;  // Only attributes and modifiers have been read of the declaration or statement.
};

}  // namespace

void classify(Tokens input, StartRule rule, Reporter& reporter, Tokens& output) {
    ir::Location end = input.empty() ? ir::Location{1, 1} : input.back().location;
    input.resize(input.size() + kEndPadding, {.location = end});
    output.reserve(input.size());
    Classifier(input.data(), rule, reporter, output).run();
}

}  // namespace spvmix::frontend
