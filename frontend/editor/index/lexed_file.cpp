#include "frontend/editor/index/lexed_file.h"

#include <algorithm>

#include "frontend/preprocess/lexer.h"

namespace spvmix::frontend::editor {
namespace {

bool isOpener(const Token& token) {
    return token.is(TokenKind::LeftParen) || token.is(TokenKind::LeftBracket) || token.is(TokenKind::LeftBrace);
}

}  // namespace

LexedFile::LexedFile(SourcePtr source, uint16_t index) : source_(std::move(source)), index_(index), lineStarts_{0} {
    const std::string& text = source_->text;
    Lexer lexer(text, index, arena_);
    size_t directive = kNoToken;
    for (Token token = lexer.next(); !token.is(TokenKind::End) && size() < kMaxTokens; token = lexer.next()) {
        if (token.startsLine) directive = token.is(TokenKind::Hash) ? size() : kNoToken;
        directives_.push_back(directive);
        tokens_.push_back(token);
    }
    for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1)) {
        lineStarts_.push_back(end + 1);
    }
    matchBrackets();
}

/// A brace closes whatever is still open inside it, so that one slip does not unpair the rest of the file.
void LexedFile::matchBrackets() {
    partners_.assign(size(), kNoToken);
    std::vector<size_t> open;
    for (size_t i = 0; i < size(); ++i) {
        if (isOpener(tokens_[i])) open.push_back(i);
        const TokenKind wanted = tokens_[i].is(TokenKind::RightParen)     ? TokenKind::LeftParen
                                 : tokens_[i].is(TokenKind::RightBracket) ? TokenKind::LeftBracket
                                 : tokens_[i].is(TokenKind::RightBrace)   ? TokenKind::LeftBrace
                                                                          : TokenKind::End;
        while (wanted == TokenKind::LeftBrace && !open.empty() && !tokens_[open.back()].is(wanted)) open.pop_back();
        if (open.empty() || !tokens_[open.back()].is(wanted)) continue;
        partners_[i] = open.back();
        partners_[open.back()] = i;
        open.pop_back();
    }
}

size_t LexedFile::before(Position at) const {
    const auto after = std::partition_point(tokens_.begin(), tokens_.end(),
                                            [&](const Token& token) { return startOf(token.location) < at; });
    return static_cast<size_t>(after - tokens_.begin()) - 1;
}

size_t LexedFile::wordAt(Position at) const {
    const size_t last = before({at.line, at.column + 1});
    for (const size_t i : {last, last - 1}) {
        const Token& token = (*this)[i];
        if (token.is(TokenKind::Identifier) && at <= endOf(token)) return i;
        if (token.is(TokenKind::String) && at < endOf(token)) return i;
    }
    return kNoToken;
}

size_t LexedFile::openerAround(size_t i) const {
    for (; i < size(); --i) {
        if (isOpener(tokens_[i])) return i;
        if (partners_[i] != kNoToken) i = partners_[i];
    }
    return kNoToken;
}

size_t LexedFile::statementStart(size_t i) const {
    constexpr size_t kMaxTokensBack = 512;
    for (const size_t last = i; i < size() && directives_[i] == kNoToken && last - i < kMaxTokensBack; --i) {
        const Token& token = tokens_[i];
        if (token.is(TokenKind::Semicolon) || token.is(TokenKind::LeftBrace) || token.is(TokenKind::RightBrace)) break;
    }
    return i + 1;
}

size_t LexedFile::offsetOf(Position at) const {
    const size_t length = source_->text.size();
    return at.line - 1 < lineStarts_.size() ? std::min(lineStarts_[at.line - 1] + at.column - 1, length) : length;
}

Position LexedFile::positionOf(size_t offset) const {
    const auto next = std::upper_bound(lineStarts_.begin(), lineStarts_.end(), offset);
    return {static_cast<uint32_t>(next - lineStarts_.begin()), static_cast<uint32_t>(offset - *(next - 1) + 1)};
}

std::vector<SourceRange> LexedFile::commentsAfter(size_t i) const {
    const size_t end = i + 1 < size() ? offsetOf(startOf(tokens_[i + 1].location)) : source_->text.size();
    const std::string_view text = std::string_view(source_->text).substr(0, end);
    std::vector<SourceRange> comments;
    for (size_t at = i < size() ? offsetOf(endOf(tokens_[i])) : 0; (at = text.find('/', at)) != std::string::npos;) {
        const size_t close = text.substr(at).starts_with("/*") ? text.find("*/", at + 2) : text.find('\n', at);
        const bool isClosed = close != std::string::npos && text[close] == '*';
        const Position first = positionOf(at);
        at = isClosed ? close + 2 : std::min(close, text.size());
        const Position last = positionOf(at);
        comments.push_back({first.line, first.column, last.line, last.column + (isClosed ? 0 : 1)});
    }
    return comments;
}

bool LexedFile::isInComment(Position at) const {
    const std::vector<SourceRange> comments = commentsAfter(before(at));
    return std::any_of(comments.begin(), comments.end(), [&](const SourceRange& comment) {
        return Position{comment.line, comment.column} < at && at < Position{comment.endLine, comment.endColumn};
    });
}

std::vector<Fold> LexedFile::folds() const {
    std::vector<Fold> all;
    std::vector<uint32_t> branches;
    std::vector<uint32_t> regions;
    const auto close = [&](std::vector<uint32_t>& open, uint32_t line) {
        if (open.empty()) return;
        all.push_back({open.back(), line - 1, Fold::Kind::Region});
        open.pop_back();
    };
    for (size_t next = 0; next <= size(); ++next) {
        const Token& previous = (*this)[next - 1];
        const size_t firstComment = all.size();
        for (const SourceRange& comment : commentsAfter(next - 1)) {
            if (comment.line == previous.location.line) continue;
            if (all.size() == firstComment || all.back().lastLine + 1 < comment.line) {
                all.push_back({comment.line, 0, Fold::Kind::Comment});
            }
            all.back().lastLine = comment.endLine;
        }

        const Token& token = (*this)[next];
        const uint32_t line = token.location.line;
        if (isOpener(token) && !token.is(TokenKind::LeftParen) && partnerOf(next) != kNoToken) {
            // A brace on a line of its own folds into the header above it.
            const bool hasHeader = token.startsLine && statementStart(next - 1) < next &&
                                   !previous.is(TokenKind::Comma) && !isOpener(previous);
            all.push_back({hasHeader ? previous.location.line : line, tokens_[partners_[next]].location.line - 1});
        }
        if (next == 0 || directiveOf(next) != next - 1) continue;
        if (token.isWord("elif") || token.isWord("else") || token.isWord("endif")) close(branches, line);
        if (token.text.starts_with("if") || token.text.starts_with("el")) branches.push_back(line);
        if (token.isWord("region")) regions.push_back(line);
        if (token.isWord("endregion")) close(regions, line);
    }
    std::erase_if(all, [](const Fold& fold) { return fold.lastLine <= fold.firstLine; });
    return all;
}

}  // namespace spvmix::frontend::editor
