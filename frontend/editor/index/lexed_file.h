// A file's tokens as they are written, with those of directives and of inactive regions.
#pragma once

#include <spvmix/internal/editor.h>

#include "frontend/preprocess/token.h"
#include "frontend/source/arena.h"
#include "frontend/source/source_file.h"

namespace spvmix::frontend::editor {

/// One before the first token is this too.
inline constexpr size_t kNoToken = SIZE_MAX;

inline Position startOf(ir::Location location) {
    return {location.line, location.column};
}
inline Position endOf(const Token& token) {
    return {token.location.line, token.location.column + token.location.length};
}
/// The range's end counts as inside.
inline bool contains(const SourceRange& range, Position at) {
    return Position{range.line, range.column} <= at && at <= Position{range.endLine, range.endColumn};
}
/// Equal for locations that start at one place.
inline uint64_t keyOf(ir::Location location) {
    return uint64_t{location.file} << 50 | uint64_t{location.line} << 25 | location.column;
}

class LexedFile {
public:
    LexedFile(SourcePtr source, uint16_t index);

    const SourceFile& source() const { return *source_; }
    uint16_t index() const { return index_; }
    size_t size() const { return tokens_.size(); }
    /// An End for an index outside the file.
    const Token& operator[](size_t i) const { return i < tokens_.size() ? tokens_[i] : end_; }

    /// The bracket that goes with the one at `i`.
    size_t partnerOf(size_t i) const { return i < size() ? partners_[i] : kNoToken; }
    /// The '#' of the directive that the token belongs to.
    size_t directiveOf(size_t i) const { return i < size() ? directives_[i] : kNoToken; }
    /// The last token that starts before the position.
    size_t before(Position at) const;
    /// The word or string that holds the position, or else the word that ends there.
    size_t wordAt(Position at) const;
    /// The innermost bracket that is open after token `i`.
    size_t openerAround(size_t i) const;
    /// The first token of the statement or declaration that goes on after token `i`. Of a long one it gives a later
    /// token.
    size_t statementStart(size_t i) const;

    /// The comments between a token, which may be `kNoToken`, and the next. One that is not closed ends past its line.
    std::vector<SourceRange> commentsAfter(size_t i) const;
    bool isInComment(Position at) const;
    std::vector<Fold> folds() const;

private:
    void matchBrackets();
    size_t offsetOf(Position at) const;
    Position positionOf(size_t offset) const;

    SourcePtr source_;
    uint16_t index_;
    Arena arena_;
    Tokens tokens_;
    Token end_;
    std::vector<size_t> partners_;
    std::vector<size_t> directives_;
    std::vector<size_t> lineStarts_;
};

}  // namespace spvmix::frontend::editor
