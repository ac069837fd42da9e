// What a `block` defines, undefines or includes ends with it, so that it does not change the next one.
#pragma once

#include "frontend/preprocess/macro_table.h"

namespace spvmix::frontend {

/// Follows a file's tokens, before expansion. It also gives a `keyword` with values its default.
class BlockScope {
public:
    /// Whether `token`, the next of the file, is the name of a keyword. `readOnce` lists the files with `#pragma once`.
    bool take(const Token& token, MacroTable& macros, std::vector<uint16_t>& readOnce);

private:
    enum class State : uint8_t { Start, Other, BlockWord, BlockName, Bases, KeywordWord, KeywordName, KeywordValue };

    State nextOutside(const Token& token) const;
    State nextInside(const Token& token, MacroTable& macros);

    State state_ = State::Start;
    uint32_t depth_ = 0;  // Of braces, from the block's own.
    size_t readOnceBefore_ = 0;
    Tokens definition_;  // A keyword's name and first value.
};

}  // namespace spvmix::frontend
