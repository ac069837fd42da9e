// Splits text into tokens. It never fails, because inactive branches may hold anything: what is no token is Invalid.
#pragma once

#include <optional>

#include "frontend/preprocess/token.h"
#include "frontend/source/arena.h"

namespace spvmix::frontend {

class Lexer {
public:
    /// A zero byte must follow `text`, as it does a std::string's. `arena` takes tokens that are split over lines.
    Lexer(std::string_view text, uint16_t file, Arena& arena)
        : at_(text.data()), end_(at_ + text.size()), lineStart_(at_), file_(file), arena_(&arena) {}

    Token next();
    /// The tokens up to the end of the line, but no more than one beyond kMaxTokens.
    Tokens restOfLine();

    /// Where a comment began that ran to the end of the text.
    std::optional<ir::Location> openComment() const { return openComment_; }

private:
    void skipSpace();
    void skipLineComment();
    void skipBlockComment();
    bool skipSplice();
    void rejoin(Token& token);
    void startLine(const char* start);
    ir::Location here(size_t length) const;

    const char* at_;
    const char* end_;
    const char* lineStart_;
    uint32_t line_ = 1;
    uint16_t file_;
    bool startsLine_ = true;
    bool followsSpace_ = false;
    Arena* arena_;
    std::optional<ir::Location> openComment_;
};

/// The tokens of text that stands in no file, all located at `location`. Their text lives in `arena`.
Tokens lexAll(std::string_view text, ir::Location location, Arena& arena);

}  // namespace spvmix::frontend
