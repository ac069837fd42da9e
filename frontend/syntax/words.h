// What the parser knows about single words.
#pragma once

#include "frontend/preprocess/token.h"

namespace spvmix::frontend {

/// The kind of a word that is a keyword everywhere but after a dot, and otherwise Identifier.
TokenKind reservedKind(std::string_view word);

struct ModifierWord {
    uint32_t flags = 0;  // ast::Modifier; none for a word that is accepted and means nothing.
    bool isReserved = false;
};

/// Null if the word is never a modifier.
const ModifierWord* findModifier(std::string_view word);

}  // namespace spvmix::frontend
