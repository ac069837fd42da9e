#include "frontend/syntax/cpp_forms.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <unordered_set>
#include <vector>

namespace spvmix::frontend {
namespace cpp_forms {

using enum TokenKind;

/// No form is longer, which keeps the search for its end from taking quadratic time.
constexpr size_t kMaxFormLength = 1024;

class Rewriter {
public:
    Rewriter(const Tokens& input, bool isPlainHlsl, Arena& arena)
        : input_(input), isPlainHlsl_(isPlainHlsl), arena_(arena) {}

    Tokens run() {
        output_.reserve(input_.size() + 16);
        for (; position_ < input_.size(); ++position_) {
            followBraces();
            if (at(0).is(Identifier) ? rewriteWord() : isInStruct() && at(0).is(Colon) && rewriteFieldColon()) continue;
            output_.push_back(at(0));
        }
        markTemplateNames();
        return std::move(output_);
    }

private:
    const Token& at(size_t offset) const {
        return position_ + offset < input_.size() ? input_[position_ + offset] : end_;
    }
    TokenKind before() const { return output_.empty() ? End : output_.back().kind; }

    void write(TokenKind kind, std::string_view text) {
        Token& token = output_.emplace_back(at(0));
        token.kind = kind;
        token.text = text;
    }

    void copy(size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) {
            if (!at(i).isWord("typename") && !at(i).isWord("template")) output_.push_back(at(i));
        }
    }

    /// The offset of the next ';', or 0 if there is none nearby.
    size_t findSemicolon() const {
        for (size_t i = 1; i < kMaxFormLength && !at(i).is(End) && !at(i).is(LeftBrace); ++i) {
            if (at(i).is(Semicolon)) return i;
        }
        return 0;
    }

    bool isInStruct() const { return !holdsFields_.empty() && holdsFields_.back(); }

    void followBraces() {
        if (at(0).is(LeftBrace)) holdsFields_.push_back(startsStruct_);
        if (at(0).is(RightBrace) && !holdsFields_.empty()) holdsFields_.pop_back();
        if (at(0).is(LeftBrace) || at(0).is(Semicolon) || at(0).is(LeftParen)) startsStruct_ = false;
    }

    /// Drops the access qualifiers of a ray's payload, which SPIR-V has no use for, and names an unnamed bit field.
    bool rewriteFieldColon() {
        if ((at(1).isWord("read") || at(1).isWord("write")) && at(2).is(LeftParen)) {
            size_t end = 3;
            while (end < kMaxFormLength && (at(end).is(Identifier) || at(end).is(Comma))) ++end;
            if (at(end).is(RightParen)) position_ += end;
            return at(0).is(RightParen);
        }
        if (!followsTypeAlone() && before() != Comma) return false;
        if (!at(1).is(Integer) && !at(1).is(LeftParen) && !at(1).is(Identifier)) return false;
        write(Identifier, arena_.copy(fmt::format("{}{}", kUnnamedBitsPrefix, ++unnamedBitFields_)));
        if (!at(1).is(Identifier) || !(at(2).is(Semicolon) || at(2).is(Comma))) return false;
        // A lone name would be read as a semantic.
        output_.push_back(at(0));
        ++position_;
        write(LeftParen, "(");
        output_.push_back(at(0));
        write(RightParen, ")");
        return true;
    }

    /// Whether the member that has been written so far is a type and no name.
    bool followsTypeAlone() const {
        if (before() != Identifier || output_.size() < 2) return false;
        const std::string_view word = output_.back().text;
        if (word == "int" || word == "uint" || word == "bool") return true;
        if (word == "enum" || word == "struct") return false;
        // After a brace, a name with a semantic may be that of a field whose struct was just defined.
        const TokenKind earlier = output_.end()[-2].kind;
        return earlier == Semicolon || earlier == LeftBrace || (earlier == RightBrace && !at(1).is(Identifier));
    }

    /// In a struct, `using Base::name;` becomes a `typedef` of the base, whose name says so.
    bool usingMember() {
        const size_t end = isInStruct() ? findSemicolon() : 0;
        size_t start = end;
        while (start > 2 && !at(start - 1).is(Scope)) --start;
        if (start <= 2 || !at(start).is(Identifier) || (start + 1 != end && !at(start).isWord("operator")))
            return false;
        std::string name(kUsingPrefix);
        for (size_t i = start; i < end; ++i) name += at(i).text;
        write(Identifier, "typedef");
        copy(1, start - 1);
        output_.push_back(at(start));
        output_.back().text = arena_.copy(name);
        position_ += end - 1;
        return true;
    }

    /// True if it has dealt with the word at hand.
    bool rewriteWord() {
        const std::string_view word = at(0).text;
        if (word == "template") return templateWord();
        if (isPlainHlsl_ && holdsFields_.empty() && at(1).is(Identifier) && at(2).is(Assign) && at(3).is(LeftBrace))
            return dropSubobject();
        if (word == "typename") return at(1).is(Identifier) && (at(2).is(Scope) || at(2).is(Less));
        if (word == "operator") return joinOperator();
        if (word == "using") return alias() || usingMember();
        if (word == "static_assert" || word == "_Static_assert") return staticAssert();
        if (word == "const") return before() == RightParen && (at(1).is(LeftBrace) || at(1).is(Semicolon));
        if (word == "struct" || word == "enum" || word == "class") return typeKeyword();
        const bool isAccessLabel = (word == "public" || word == "private" || word == "protected") && at(1).is(Colon) &&
                                   (before() == LeftBrace || before() == RightBrace || before() == Semicolon);
        if (isAccessLabel) ++position_;
        return isAccessLabel;
    }

    /// The subobjects of a ray-tracing library are for Direct3D's pipelines. Vulkan's host states the same things
    /// itself.
    bool dropSubobject() {
        static constexpr auto kTypes = std::to_array<std::string_view>(
            {"StateObjectConfig", "GlobalRootSignature", "LocalRootSignature", "SubobjectToExportsAssociation",
             "RaytracingShaderConfig", "RaytracingPipelineConfig", "RaytracingPipelineConfig1", "TriangleHitGroup",
             "ProceduralPrimitiveHitGroup"});
        const bool isFirst = before() == End || before() == Semicolon || before() == RightBrace;
        if (!isFirst || std::find(kTypes.begin(), kTypes.end(), at(0).text) == kTypes.end()) return false;
        size_t end = 4;
        while (end < kMaxFormLength && !at(end).is(End) && !at(end).is(RightBrace)) ++end;
        if (!at(end).is(RightBrace)) return false;
        position_ += end;
        return true;
    }

    bool typeKeyword() {
        const bool followsEnum = !output_.empty() && output_.back().isWord("enum");
        if (followsEnum) {
            write(Identifier, "class");
            return true;
        }
        startsStruct_ =
            at(0).text != "enum" && before() != Less && before() != Comma && (at(0).text == "struct" || isPlainHlsl_);
        if (at(1).is(LeftBracket) && at(2).isWord("raypayload") && at(3).is(RightBracket)) {
            write(Identifier, "struct");
            position_ += 3;
            return true;
        }
        if (at(0).text != "class") {
            // `struct Light light;` is `Light light;`.
            return at(1).is(Identifier) && at(2).is(Identifier) && !at(1).isWord("class") && !at(1).isWord("struct");
        }
        if (!at(1).is(Identifier)) return false;
        if (before() == Less || before() == Comma) {
            write(Identifier, "typename");
        } else {
            write(Identifier, isPlainHlsl_ || before() == Greater ? "struct" : "class");
        }
        return true;
    }

    bool templateWord() {
        if ((before() == Dot || before() == Scope) && at(1).is(Identifier)) return true;
        if (!at(1).is(Less)) return false;
        write(TemplateHeader, at(0).text);
        noteDeclaredTemplate();
        return true;
    }

    void noteDeclaredTemplate() {
        int angles = 0;
        for (size_t i = 1; i < kMaxFormLength && !at(i).is(End) && !at(i).is(LeftBrace) && !at(i).is(Semicolon); ++i) {
            angles += at(i).is(Less) ? 1 : at(i).is(Greater) ? -1 : at(i).is(ShiftRight) ? -2 : 0;
            if (angles > 0 || !at(i).is(Identifier)) continue;
            const Token& previous = at(i - 1);
            const bool namesType = previous.isWord("struct") || previous.isWord("class") || previous.isWord("using");
            const bool namesFunction = at(i + 1).is(LeftParen) && !previous.is(LeftBracket);
            if (!namesType && !namesFunction) continue;
            templates_.insert(at(i).text);
            return;
        }
    }

    /// `operator +` and `operator []` become one name each.
    bool joinOperator() {
        const bool isPair =
            (at(1).is(LeftParen) && at(2).is(RightParen)) || (at(1).is(LeftBracket) && at(2).is(RightBracket));
        const size_t length = isPair ? 2 : 1;
        const bool isOperator = isPair || precedenceOf(at(1).kind) > 0 || at(1).is(Not) || at(1).is(Tilde) ||
                                at(1).is(AddAssign) || at(1).is(OtherAssign);
        // A variable may be called `operator`, but no type or dot stands before it in an expression.
        const bool isName = (before() == Identifier && !output_.back().isWord("return")) || before() == Greater ||
                            before() == Scope || before() == Dot;
        if (!isOperator || !isName || !at(length + 1).is(LeftParen)) return false;
        write(Identifier, arena_.copy(fmt::format("operator{}{}", at(1).text, isPair ? at(2).text : "")));
        position_ += length;
        return true;
    }

    /// `using Name = Type[2];` becomes `typedef Type[2] Name;`.
    bool alias() {
        if (!at(1).is(Identifier) || !at(2).is(Assign)) return false;
        const size_t end = findSemicolon();
        if (end < 4) return false;
        const bool mayBeOfCSharp = !isPlainHlsl_ && before() != Greater && at(4).is(Dot);
        if (mayBeOfCSharp) return false;
        write(Identifier, "typedef");
        copy(3, end);
        output_.push_back(at(1));
        position_ += end - 1;
        return true;
    }

    bool staticAssert() {
        const size_t end = findSemicolon();
        if (!at(1).is(LeftParen) || end < 4 || !at(end - 1).is(RightParen)) return false;
        size_t last = end - 1;
        while (at(last - 1).is(String)) --last;
        const bool hasMessage = last != end - 1 && at(last - 1).is(Comma);
        write(Identifier, "typedef");
        write(Identifier, kStaticAssertType);
        write(Less, "<");
        copy(1, hasMessage ? last - 1 : end - 1);
        write(RightParen, ")");
        if (hasMessage) copy(last - 1, end - 1);
        write(Greater, ">");
        write(Identifier, arena_.copy(fmt::format("static_assert.{}", output_.size())));
        position_ += end - 1;
        return true;
    }

    void markTemplateNames() {
        for (size_t i = 0; i + 1 < output_.size(); ++i) {
            Token& token = output_[i];
            if (!token.is(Identifier) || !output_[i + 1].is(Less)) continue;
            const bool isOnBuffer = i > 0 && output_[i - 1].is(Dot) && (token.text == "Load" || token.text == "Store");
            const bool isOfVulkan = i > 1 && output_[i - 1].is(Scope) && output_[i - 2].isWord("vk");
            token.namesTemplate = isOnBuffer || isOfVulkan || templates_.contains(token.text);
        }
    }

    const Tokens& input_;
    bool isPlainHlsl_;
    Arena& arena_;
    size_t position_ = 0;
    Tokens output_;
    std::unordered_set<std::string_view> templates_;
    Token end_;
    std::vector<bool> holdsFields_;  // For each open brace.
    bool startsStruct_ = false;      // The next brace is a struct's.
    uint32_t unnamedBitFields_ = 0;
};

}  // namespace cpp_forms

void rewriteCppForms(Tokens& tokens, bool isPlainHlsl, Arena& arena) {
    tokens = cpp_forms::Rewriter(tokens, isPlainHlsl, arena).run();
}

}  // namespace spvmix::frontend
