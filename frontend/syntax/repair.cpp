#include "frontend/syntax/repair.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "ir/types/type_names.h"

namespace spvmix::frontend {
namespace {

using enum TokenKind;
using Within = SyntaxError::Within;

/// 1 for a token that opens brackets, -1 for one that closes them, and otherwise 0.
int depthChange(TokenKind kind) {
    if (kind == LeftParen || kind == CastOpen || kind == LeftBracket || kind == LeftBrace) return 1;
    return kind == RightParen || kind == RightBracket || kind == RightBrace ? -1 : 0;
}

bool isBoundary(TokenKind kind) {
    return kind == Semicolon || kind == LeftBrace || kind == RightBrace || kind == End;
}

bool canFollowOperand(TokenKind kind) {
    return precedenceOf(kind) > 0 || kind == RightParen || kind == RightBracket || kind == GenericClose ||
           kind == Comma || kind == Colon || kind == Question || kind == Assign;
}

class Repairer {
public:
    Repairer(const SyntaxError& error, Tokens& tokens) : error_(error), tokens_(tokens), found_(error.found) {
        for (size_t i = error.start; i < found_; ++i) {
            const int change = depthChange(tokens[i].kind);
            if (change > 0) openers_.push_back(i);
            if (change < 0 && !openers_.empty()) openers_.pop_back();
        }
    }

    void run() {
        if (is(found_, End) && error_.within == Within::Body) return closeBraces();
        const bool isFirstTry = !followsRepair(error_, tokens_);
        if (found_ > error_.start && isFirstTry && (supplyMissing() || replaceHeader())) return;
        if (!replaceInBrackets()) replaceWhole();
    }

private:
    bool is(size_t index, TokenKind kind) const { return tokens_[index].is(kind); }
    bool opensForHeader(size_t opener) const { return opener > 0 && is(opener - 1, For); }

    /// A token that follows the one before `index`.
    Token tokenAt(size_t index, TokenKind kind) const { return repairToken(kind, tokens_[index == 0 ? 0 : index - 1]); }

    /// A token that stands for those from `first` up to `end`, as far as they lie on one line.
    Token tokenFor(size_t first, size_t end, TokenKind kind) const {
        if (first == end) return tokenAt(first, kind);
        Token token{.location = tokens_[first].location, .kind = kind, .isRepair = true};
        const ir::Location last = endOf(tokens_[end - 1], 0);
        if (!areApart(token, tokens_[end - 1]) && last.column > token.location.column) {
            token.location.length = uint16_t(std::min<uint32_t>(last.column - token.location.column, UINT16_MAX));
        }
        return token;
    }

    void replace(size_t first, size_t end, const Tokens& replacement) {
        const auto at = tokens_.erase(tokens_.begin() + ptrdiff_t(first), tokens_.begin() + ptrdiff_t(end));
        tokens_.insert(at, replacement.begin(), replacement.end());
    }

    /// The ')' or ']' after the error that closes `opener`, if the statement has one.
    std::optional<size_t> findCloser(size_t opener) const {
        if (is(opener, LeftBrace)) return std::nullopt;
        int depth = 0;
        // A ';' in the middle of a line may be a slip for a comma.
        const auto isInside = [&](size_t i) {
            return is(i, Semicolon) ? opensForHeader(opener) || !areApart(tokens_[i], tokens_[i + 1])
                                    : !isBoundary(tokens_[i].kind);
        };
        for (size_t i = found_; isInside(i); ++i) {
            depth += depthChange(tokens_[i].kind);
            if (depth < 0) return is(i, RightBracket) == is(opener, LeftBracket) ? std::optional(i) : std::nullopt;
        }
        return std::nullopt;
    }

    /// Ends the file's open bodies. The ';' is needed after a struct, and is harmless elsewhere.
    void closeBraces() {
        Tokens closers;
        int depth = 0;
        for (const Token& token : tokens_) depth += token.is(LeftBrace) ? 1 : token.is(RightBrace) ? -1 : 0;
        for (int i = 0; i < std::max(depth, 1); ++i) {
            closers.insert(closers.end(), {tokenAt(found_, RightBrace), tokenAt(found_, Semicolon)});
        }
        replace(found_, found_, closers);
    }

    /// Appends the bracket that closes `opener`. A call also gets an Error as its last argument, because nobody knows
    /// where its arguments were meant to end.
    void close(size_t opener, Tokens& added) const {
        const bool isCall =
            is(opener, LeftParen) && opener > 0 && is(opener - 1, Identifier) && error_.within != Within::Parameters;
        if (isCall && (added.empty() || !added.back().is(Missing))) {
            if (opener + 1 != found_) added.push_back(tokenAt(found_, Comma));
            added.push_back(tokenAt(found_, Missing));
        }
        added.push_back(tokenAt(found_, is(opener, LeftBracket) ? RightBracket : RightParen));
    }

    /// Supplies a missing operand, and at the end of a statement or line also its closing brackets and its ';'.
    bool supplyMissing() {
        const TokenKind kind = tokens_[found_].kind;
        const bool lacksOperand = error_.within == Within::MemberName ||
                                  (error_.expects(Integer) && error_.expects(Missing) && !error_.expects(If));
        Tokens added;
        if (lacksOperand) added.push_back(tokenAt(found_, Missing));
        if (!lacksOperand || !canFollowOperand(kind)) {
            if (!isBoundary(kind) && !areApart(tokens_[found_ - 1], tokens_[found_])) return false;
            const bool canEnd = error_.expects(Semicolon) || error_.expects(RightParen) || error_.expects(RightBracket);
            if (!lacksOperand && !canEnd) return false;
            size_t open = openers_.size();
            for (; open > 0 && !is(openers_[open - 1], LeftBrace) && !findCloser(openers_[open - 1]); --open) {
                close(openers_[open - 1], added);
            }
            if (open == 0 && kind != Semicolon && kind != LeftBrace) added.push_back(tokenAt(found_, Semicolon));
        }
        replace(found_, found_, added);
        return !added.empty();
    }

    /// Gives up a shader's bases, or what follows a function's parameters, and keeps the body.
    bool replaceHeader() {
        size_t brace = found_;
        while (!isBoundary(tokens_[brace].kind)) ++brace;
        if (!is(brace, LeftBrace)) return false;
        size_t kept = found_ - 1;
        if (error_.within == Within::FunctionHeader && openers_.empty()) {
            while (!is(kept, RightParen)) --kept;
            replace(kept + 1, brace, {});
            return true;
        }
        if (error_.within != Within::ShaderHeader) return false;
        while (kept > error_.start && !is(kept, Colon) && !is(kept - 1, Shader) && !is(kept - 1, BlockWord)) --kept;
        if (kept == error_.start || (!is(kept, Colon) && !is(kept, Identifier))) return false;
        const size_t first = is(kept, Colon) ? kept : kept + 1;
        replace(first, brace, {tokenAt(first, Colon), tokenFor(kept + 1, brace, Missing)});
        return true;
    }

    /// Gives up the argument, parameter, condition or attribute that holds the error.
    bool replaceInBrackets() {
        const std::optional<size_t> closer = openers_.empty() ? std::nullopt : findCloser(openers_.back());
        if (!closer) return false;
        const size_t opener = openers_.back();
        if (error_.within == Within::Attributes && openers_.size() == 1) {
            replace(opener, *closer + 1, {});
            return true;
        }
        if (opensForHeader(opener)) {
            if (is(opener + 1, BrokenOpen)) return false;
            Tokens header = broken(opener + 1, *closer);
            header.push_back(tokenAt(*closer, Semicolon));
            replace(opener + 1, *closer, header);
            return true;
        }
        size_t first = opener + 1;
        size_t end = first;
        for (int depth = 0; end < *closer; ++end) {
            depth += is(end, GenericOpen) ? 1 : is(end, GenericClose) ? -1 : depthChange(tokens_[end].kind);
            if (depth != 0 || !is(end, Comma)) continue;
            if (end >= found_) break;
            first = end + 1;
        }
        const bool wasReplaced = is(first, Missing) && (end == first + 1 || error_.within == Within::Parameters);
        if (wasReplaced) return false;

        // A broken parameter keeps its name, so that the body can use it.
        Tokens replacement;
        for (const Token& name : error_.within == Within::Parameters ? declaredNames(first, end) : Tokens()) {
            replacement.insert(replacement.end(), {tokenFor(first, end, Missing), name, tokenAt(end, Comma)});
        }
        if (replacement.empty()) {
            replacement.push_back(tokenFor(first, end, Missing));
        } else {
            replacement.pop_back();
        }
        replace(first, end, replacement);
        return true;
    }

    void replaceWhole() {
        size_t end = endOfWhole();
        // Nothing is open for a '}' at the level of the file to close.
        if (end == error_.start && error_.within == Within::File) ++end;
        replace(error_.start, end, broken(error_.start, end));
    }

    /// The index after the statement, declaration or clause.
    size_t endOfWhole() const {
        int depth = 0;
        int headerSemicolons = 0;  // Still to come in the header of a `for`.
        size_t i = error_.start;
        for (; !is(i, End); ++i) {
            const TokenKind kind = tokens_[i].kind;
            if (kind == For) headerSemicolons = 2;
            if (kind == LeftBrace) {
                ++depth;
                headerSemicolons = 0;
            }
            if (kind == RightBrace && depth-- == 0) break;
            const bool isEnd = kind == RightBrace || (kind == Semicolon && headerSemicolons-- <= 0);
            const TokenKind next = tokens_[i + 1].kind;
            const bool goesOn =
                next == Else || next == Comma || next == RightParen || (next == While && is(error_.start, Do));
            if (isEnd && depth == 0 && i >= found_ && !goesOn) return i + 1;
        }
        return i;
    }

    /// The tokens of the grammar's rule `broken`, to stand for those from `first` up to `end`.
    Tokens broken(size_t first, size_t end) const {
        Tokens result = declaredNames(first, end);
        result.insert(result.begin(), tokenFor(first, std::min(first + 1, end), BrokenOpen));
        result.push_back(tokenAt(end, BrokenClose));
        return result;
    }

    /// The names that broken text seems to declare. A name too many only hides errors about that name.
    Tokens declaredNames(size_t first, size_t end) const {
        Tokens names;
        int depth = 0;
        bool isInValue = false;
        for (size_t i = first; i < end; ++i) {
            const Token& token = tokens_[i];
            depth += depthChange(token.kind);
            // The members of a buffer belong to the scope around it.
            if (token.is(Cbuffer) || token.is(Tbuffer) || token.is(Rgroup)) --depth;
            if (depth > 0) continue;
            if (token.is(Return)) return {};
            if (token.is(Assign) || token.is(Comma) || token.is(Semicolon)) isInValue = token.is(Assign);
            if (token.is(TypeName) && is(i + 1, LeftParen) && !ir::splitNumericName(token.text)) {
                names.push_back({.text = token.text, .location = token.location, .kind = Identifier});
            }
            if (i == first || !token.is(Identifier) || ir::splitNumericName(token.text)) continue;
            const Token& before = tokens_[i - 1];
            const bool followsType = before.is(TypeName) || before.is(Struct) || before.is(GenericClose) ||
                                     before.is(BrokenOpen) || ir::splitNumericName(before.text) ||
                                     (before.is(Identifier) && before.startsLine);
            const bool mayFollowType = before.is(Identifier) || before.is(RightBracket) || before.is(RightBrace) ||
                                       before.is(Missing) || (before.is(Comma) && !names.empty());
            if (followsType || (mayFollowType && !isInValue)) names.push_back(token);
        }
        return names;
    }

    const SyntaxError& error_;
    Tokens& tokens_;
    size_t found_;
    std::vector<size_t> openers_;  // The brackets of the statement that are open at the error, outermost first.
};

}  // namespace

bool followsRepair(const SyntaxError& error, const Tokens& tokens) {
    const Token& found = tokens[error.found];
    if (found.isRepair || error.found == 0) return found.isRepair;
    // What follows a broken statement is a statement of its own.
    const Token& before = tokens[error.found - 1];
    return before.isRepair && (!before.is(BrokenClose) || found.is(End));
}

void repair(const SyntaxError& error, Tokens& tokens) {
    Repairer(error, tokens).run();
}

Token repairToken(TokenKind kind, const Token& previous) {
    return {.location = endOf(previous, 0), .kind = kind, .isRepair = true};
}

ir::Location endOf(const Token& token, uint16_t length) {
    return {token.location.line, token.location.column + token.location.length, length, token.location.file};
}

bool areApart(const Token& first, const Token& second) {
    return first.location.line != second.location.line || first.location.file != second.location.file;
}

}  // namespace spvmix::frontend
