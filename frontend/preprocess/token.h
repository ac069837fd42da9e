// The tokens that the lexer makes, the preprocessor rearranges and the parser reads.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/location.h"

// The grammar's vocabulary, in the order of grammar/SdslTokens.tokens. The lexer makes the kinds up to OtherAssign,
// repairs of syntax errors make the last three, and the classifier makes the rest.
// clang-format off
#define SPVMIX_GRAMMAR_TOKENS(X) \
    X(Identifier) X(Integer) X(Float) X(String) X(Character) X(Invalid) X(LeftParen) X(RightParen) X(LeftBracket) \
    X(RightBracket) X(LeftBrace) X(RightBrace) X(Semicolon) X(Comma) X(Dot) X(Colon) X(Scope) X(Question) X(Not) \
    X(Tilde) X(Increment) X(Decrement) X(Star) X(Slash) X(Percent) X(Plus) X(Minus) X(ShiftLeft) X(ShiftRight) \
    X(Less) X(LessEqual) X(Greater) X(GreaterEqual) X(Equal) X(NotEqual) X(Ampersand) X(Caret) X(Bar) X(AndAnd) \
    X(OrOr) X(Assign) X(AddAssign) X(OtherAssign) X(Bool) X(Modifier) X(TypeName) X(CastOpen) X(GenericOpen) \
    X(GenericClose) X(If) X(Else) X(For) X(Foreach) X(In) X(While) X(Do) X(Switch) X(Case) X(Default) X(Break) \
    X(Continue) X(Discard) X(Return) X(Struct) X(Typedef) X(Cbuffer) X(Tbuffer) X(Rgroup) X(Register) \
    X(Packoffset) X(Namespace) X(Using) X(Shader) X(Effect) X(Params) X(Mixin) X(Compose) X(MacroWord) X(Child) \
    X(Remove) X(Clone) \
    X(BlockWord) X(KeywordWord) X(TemplateWord) X(SurfaceWord) X(Setting) X(Customization) X(Customize) X(PassWord) \
    X(Section) X(UseWord) X(As) X(LinkWord) X(Fallback) X(TemplateHeader) X(Enum) X(Scoped) X(Incomplete) X(BitWidth) \
    X(Missing) X(BrokenOpen) X(BrokenClose)
// clang-format on

namespace spvmix::frontend {

enum class TokenKind : uint8_t {
    End,
#define SPVMIX_ENUMERATOR(name) name,
    SPVMIX_GRAMMAR_TOKENS(SPVMIX_ENUMERATOR)
#undef SPVMIX_ENUMERATOR
    // Of use to the preprocessor alone.
    Hash,
    Paste,
    Ellipsis,
};

struct Token {
    std::string_view text;
    ir::Location location;
    TokenKind kind = TokenKind::End;
    bool startsLine : 1 = false;
    bool followsSpace : 1 = false;
    bool isPainted : 1 = false;      // It named a macro within that macro's own expansion, and so never expands.
    bool packsRows : 1 = false;      // It stands under `#pragma pack_matrix(row_major)`.
    bool isRepair : 1 = false;       // It was written to mend a syntax error that has been reported.
    bool namesTemplate : 1 = false;  // A `<` after it can open arguments.

    bool is(TokenKind other) const { return kind == other; }
    bool isWord(std::string_view word) const { return kind == TokenKind::Identifier && text == word; }
};

using Tokens = std::vector<Token>;

/// The most in one file. It bounds the parser's memory, which the file's size alone would not.
inline constexpr size_t kMaxTokens = size_t(1) << 20;

/// How tightly a binary operator binds, from 1 for `||`. 0 for any other kind.
int precedenceOf(TokenKind kind);

}  // namespace spvmix::frontend
