#include "frontend/syntax/classifier.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "frontend/syntax/lookahead.h"
#include "frontend/syntax/repair.h"
#include "ir/types/type_names.h"
#include "support/diagnostics.h"
#include "support/suggest.h"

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
    Parameters,
    Condition,
    ForHeader,
    ForeachHeader,
    Attributes,
    Generics,
    TemplateParameters,
    Annotations,
};

/// What the declaration or statement being read is, as far as that is known. It decides what its '{' will hold.
enum class DeclarationKind : uint8_t {
    Unknown,
    Namespace,
    Shader,
    Block,
    Struct,
    Enum,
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
    ir::Location opener;
    uint32_t openConditionals = 0;  // Each '?' that still lacks its ':'.
};

class Classifier {
public:
    Classifier(const Token* input, Reporter& reporter, Tokens& output)
        : at_(input), reporter_(reporter), output_(output) {
        for (const Token* at = input; !at->is(End); ++at)
            missingBraces_ += at->is(LeftBrace) ? 1 : at->is(RightBrace) ? -1 : 0;
    }

    void run() {
        for (; at_->kind != End; ++at_) {
            if (missingBraces_ > 0) supplyMissingBraces();
            step(std::exchange(isAtStart_, false));
        }
        emit(End);
    }

private:
    void step(bool isFirst) {
        switch (at_->kind) {
            case Identifier: return word(isFirst || followsMissingSemicolon());
            case LeftParen: return openParen();
            case LeftBracket:
                return open(LeftBracket, isFirst ? BracketContext::Attributes : BracketContext::Other, RightBracket);
            case LeftBrace: return openBrace();
            case RightParen:
            case RightBracket:
            case RightBrace: return close();
            case Less: return less();
            case Greater:
            case ShiftRight: return greater();
            case Semicolon:
                if (level().head == DeclarationKind::Struct && previous() != RightBrace) emit(Incomplete);
                level().openConditionals = 0;
                endStatement();
                break;
            case Question: ++level().openConditionals; break;
            case Colon:
                if (level().openConditionals > 0) {
                    --level().openConditionals;
                    break;
                }
                if (startsBitWidth()) return emit(BitWidth);
                isAtStart_ = level().head == DeclarationKind::Label;
                if (isAtStart_) level().head = DeclarationKind::Unknown;
                break;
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
        if (before == Enum && at_->text == "class") return emit(Scoped);
        if (at_->text == "enum" && isFirst && (at_[1].is(Identifier) || at_[1].is(LeftBrace) || at_[1].is(Colon))) {
            level().head = DeclarationKind::Enum;
            return emit(Enum);
        }
        if (level().holds == BracketContext::Clauses) return emit(isFirst ? clauseKeyword() : linkingKeyword(before));
        if (TokenKind keyword = isFirst ? leadingKeyword() : innerKeyword(before); keyword != Identifier) {
            return emit(keyword);
        }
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
        if (at_->packsRows && level().holds <= BracketContext::Fields) packRows();
        typeIndex_ = output_.size();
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
        if (text != "using") return Identifier;
        const bool namesNamespace =
            at_[1].is(Namespace) || (at_[1].is(Identifier) && at_[1].text.find("::") != std::string_view::npos);
        const bool isStatement = level().holds == BracketContext::Statements && namesNamespace;
        return level().holds == BracketContext::Items || level().isInEffect || isStatement ? Using : Identifier;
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

    /// Whether the ':' at hand is a bit field's. A lone name after it counts as a semantic here.
    bool startsBitWidth() {
        if (level().holds != BracketContext::Fields || level().head != DeclarationKind::Variable) return false;
        return at_[1].is(Integer) || at_[1].is(LeftParen) ||
               (at_[1].is(Identifier) && (precedenceOf(at_[2].kind) > 0 || at_[2].is(Scope)) && !at_[2].is(Less));
    }

    /// Whether a line starts a declaration although the line before it is unfinished. The parser reports the error.
    bool followsMissingSemicolon() const {
        if (!at_->startsLine || levels_.back().holds > BracketContext::Statements ||
            levels_.back().holds == BracketContext::Clauses)
            return false;
        const TokenKind before = previous();
        const bool endsOperand = before == Identifier || before == Integer || before == Float || before == Bool ||
                                 before == RightParen || before == RightBracket;
        return endsOperand && at_->text != "new" && startsDeclaration(asModifier(at_) ? at_ + 1 : at_, false);
    }

    /// Whether the token at hand cannot stand in the innermost braces, but could after them.
    bool belongsOutsideBraces() const {
        const Level& inner = levels_.back();
        if (inner.holds == BracketContext::Values) return inner.closer == RightBrace && at_->is(Semicolon);
        const TokenKind before = previous();
        if (before != Semicolon && before != LeftBrace && before != RightBrace) return false;
        if (inner.holds == BracketContext::Items || inner.closer != RightBrace) return false;
        if (at_->isWord("shader") && at_[1].is(Identifier) && (at_[2].is(LeftBrace) || at_[2].is(Colon))) return true;
        const bool isInBuffer = levels_[levels_.size() - 2].head == DeclarationKind::Block;
        return (inner.holds == BracketContext::Statements || isInBuffer) && startsFunction(at_);
    }

    /// In a file with more '{' than '}', closes a body where the next declaration starts. Otherwise the rest of the
    /// file would be read as part of that body.
    void supplyMissingBraces() {
        for (bool isReported = false; missingBraces_ > 0 && belongsOutsideBraces(); isReported = true) {
            const Token brace = repairToken(RightBrace, output_.back());
            if (!isReported && reporter_.tryError(syntax_codes::kSyntax, endOf(output_.back(), 1),
                                                  "expected '}', found " + inQuotes(at_->text))) {
                reporter_.latest().suggestion = "}";
                reporter_.note(level().opener, "this '{' is never closed");
            }
            output_.push_back(brace);
            const BracketContext held = level().holds;
            levels_.pop_back();
            --missingBraces_;
            if (held == BracketContext::Values) continue;
            output_.push_back(repairToken(Semicolon, brace));
            level().head = DeclarationKind::Unknown;
            isAtStart_ = true;
        }
    }

    /// Carries out `#pragma pack_matrix(row_major)` on the member whose type is at hand.
    void packRows() {
        const std::optional<ir::NumericName> numeric = ir::splitNumericName(at_->text);
        if (at_->text != "matrix" && !(numeric && numeric->isMatrix)) return;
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
            case GenericClose:
            case Identifier: {
                const bool hasParameters =
                    at_[-1].is(Identifier) && level().holds <= BracketContext::Fields && followsDeclaredName();
                if (level().head == DeclarationKind::Variable) level().head = DeclarationKind::Unknown;
                return open(LeftParen, hasParameters ? BracketContext::Parameters : BracketContext::Other, RightParen);
            }
            case Register:
            case Packoffset: return open(LeftParen, BracketContext::Other, RightParen);
            default: return open(startsCast(at_) ? CastOpen : LeftParen, BracketContext::Other, RightParen);
        }
    }

    bool followsDeclaredName() const {
        return output_.size() >= 2 && (output_.end()[-2].is(TypeName) || output_.end()[-2].is(GenericClose));
    }

    /// Opens braces. A body also ends the parentheses of a header that lacks its ')'.
    void openBrace() {
        const BracketContext held = level().holds;
        const bool isHeader = held == BracketContext::Parameters || held == BracketContext::Condition ||
                              held == BracketContext::ForHeader || held == BracketContext::ForeachHeader;
        if (isHeader && previous() != Assign) {
            // The parser would take a parameter's name and the body for a sampler and its states.
            if (held == BracketContext::Parameters && previous() == Identifier) supplyClosingParenthesis();
            levels_.pop_back();
        }
        open(LeftBrace, braceContent(), RightBrace);
    }

    void supplyClosingParenthesis() {
        if (reporter_.tryError(syntax_codes::kSyntax, at_->location, "expected ')', found '{'"))
            reporter_.latest().suggestion = ")";
        output_.push_back(repairToken(RightParen, output_.back()));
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
            case DeclarationKind::Enum: return BracketContext::Values;
            case DeclarationKind::Variable: return requireStateType();
            default: return BracketContext::Statements;
        }
    }

    /// To the grammar a misspelt `shader Name {` is a variable with a block of states, and its errors would mislead.
    BracketContext requireStateType() {
        Token& type = output_[typeIndex_];
        if (type.text.ends_with("State") || type.text.starts_with("sampler") || type.text.starts_with("Sampler")) {
            return BracketContext::States;
        }
        // After parentheses it is the body of a damaged function, and the parser meets the damage first.
        const auto isParenthesis = [](const Token& token) { return token.is(LeftParen) || token.is(RightParen); };
        if (std::any_of(output_.begin() + ptrdiff_t(typeIndex_), output_.end(), isParenthesis))
            return BracketContext::Statements;
        if (type.text == "void" || ir::splitNumericName(type.text)) {
            reporter_.tryError(syntax_codes::kSyntax, at_->location, "expected '(', '=' or ';', found '{'");
        } else if (const std::optional<TokenKind> meant = reportMisspeltKeyword(type)) {
            type.kind = *meant;
            level().head = *meant == Effect   ? DeclarationKind::Effect
                           : *meant == Struct ? DeclarationKind::Struct
                                              : DeclarationKind::Shader;
            return braceContent();
        }
        // The parser fails at this token, and takes the declaration for broken without another report.
        output_.push_back(repairToken(Missing, output_.back()));
        return BracketContext::Statements;
    }

    /// Returns the keyword that was probably meant, if one is close.
    std::optional<TokenKind> reportMisspeltKeyword(const Token& word) {
        static constexpr std::array<std::string_view, 6> kWords = {"shader", "effect",  "params",
                                                                   "struct", "cbuffer", "rgroup"};
        static constexpr std::array kKinds = {Shader, Effect, Params, Struct, Cbuffer, Rgroup};
        const bool isItem = level().holds == BracketContext::Items;
        const std::string meant = ir::closestName(word.text, std::span(kWords).subspan(isItem ? 0 : 3));
        const std::string keywords = isItem ? "'shader', 'effect', 'params'" : "'cbuffer', 'rgroup'";
        if (reporter_.tryError(
                syntax_codes::kSyntax, word.location,
                "expected " + keywords + " or 'struct' to start a block, found " + inQuotes(word.text))) {
            suggest(reporter_.latest(), word.text, meant);
        }
        if (meant.empty()) return std::nullopt;
        return kKinds[std::find(kWords.begin(), kWords.end(), meant) - kWords.begin()];
    }

    void less() {
        if (previous() == TemplateHeader) return open(GenericOpen, BracketContext::TemplateParameters, Greater);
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
        // The arguments of a template may hold `&&` and `?`, so these two are not searched.
        const bool isTemplate = previous() == Identifier && output_.back().namesTemplate;
        if (isTemplate &&
            (level().head == DeclarationKind::Struct || level().holds == BracketContext::TemplateParameters))
            return true;
        const Token* after = previous() == Identifier ? afterGenericArguments(at_) : nullptr;
        if (!after) return false;
        if (isTemplate && !after->is(Integer) && !after->is(Float) && !after->is(Minus)) return true;
        return after->is(Dot) || after->is(Scope) || level().head == DeclarationKind::Mixin ||
               ir::takesTypeArguments(output_.back().text);
    }

    bool isInAngles() const {
        return levels_.back().holds == BracketContext::Generics ||
               levels_.back().holds == BracketContext::TemplateParameters;
    }

    void greater() {
        if (level().holds == BracketContext::Annotations && previous() == Semicolon) {
            levels_.pop_back();
            return emit(at_->kind);
        }
        if (!isInAngles()) return emit(at_->kind);
        const bool closesTwo = at_->is(ShiftRight);
        if (closesTwo && levels_[levels_.size() - 2].closer != Greater) return emit(ShiftRight);
        for (int left = closesTwo ? 2 : 1; left > 0; --left) {
            isAtStart_ = level().holds == BracketContext::TemplateParameters;
            levels_.pop_back();
            emit(GenericClose);
        }
    }

    void open(TokenKind kind, BracketContext holds, TokenKind closer) {
        if (levels_.size() > kMaxNesting) return skipTooDeep(kind, holds, closer);
        levels_.push_back({holds, closer, level().isInEffect || level().head == DeclarationKind::Effect,
                           level().head == DeclarationKind::SurfaceBlock, DeclarationKind::Unknown, at_->location});
        isAtStart_ = holds <= BracketContext::Statements || holds == BracketContext::ForHeader;
        emit(kind);
    }

    /// Reports brackets that nest too deeply, and puts an error in the place of all that they hold.
    void skipTooDeep(TokenKind kind, BracketContext holds, TokenKind closer) {
        reporter_.tryError(syntax_codes::kNestingLimit, at_->location, "brackets nest more than 256 deep");
        emit(kind);
        if (holds <= BracketContext::States) {
            output_.push_back(repairToken(BrokenOpen, *at_));
            output_.push_back(repairToken(BrokenClose, *at_));
        } else {
            output_.push_back(repairToken(Missing, *at_));
        }
        const TokenKind opener = at_->kind;
        for (int depth = 1; depth > 0 && !at_[1].is(End);) {
            ++at_;
            depth += at_->is(opener) ? 1 : at_->is(closer) ? -1 : closer == Greater && at_->is(ShiftRight) ? -2 : 0;
        }
        output_.push_back(repairToken(kind == GenericOpen ? GenericClose : closer, *at_));
        isAtStart_ = holds <= BracketContext::Statements;
    }

    // Brackets that do not match are the parser's to report. Here they must only not confuse what follows.
    void close() {
        emit(at_->kind);
        while (at_->is(RightBrace) && levels_.size() > 1 && level().closer != RightBrace) levels_.pop_back();
        if (level().closer != at_->kind) return;
        BracketContext held = level().holds;
        levels_.pop_back();
        if (held == BracketContext::Values && level().head == DeclarationKind::Enum) held = BracketContext::Fields;
        if (held == BracketContext::Values || held == BracketContext::Other || held == BracketContext::Parameters)
            return;
        if (held == BracketContext::Fields || held == BracketContext::States) {
            if (continuesDeclaration(held)) {
                level().head = DeclarationKind::Unknown;
                return;
            }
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
    size_t typeIndex_ = 0;  // Of the latest TypeName in the output.
    int missingBraces_ = 0;
    Reporter& reporter_;
    Tokens& output_;
    std::vector<Level> levels_{Level()};
    bool isAtStart_ = true;  // Only attributes and modifiers have been read of the declaration or statement.
};

}  // namespace

Tokens classify(Tokens input, Reporter& reporter) {
    ir::Location end = input.empty() ? ir::Location{1, 1} : input.back().location;
    input.resize(input.size() + kEndPadding, {.location = end});
    Tokens output;
    output.reserve(input.size());
    Classifier(input.data(), reporter, output).run();
    return output;
}

}  // namespace spvmix::frontend
