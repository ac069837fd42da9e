// Questions about the tokens ahead, which the classifier asks. None reads more than a fixed number of them.
// The tokens must be followed by kEndPadding End tokens.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/syntax/words.h"

namespace spvmix::frontend {

inline constexpr size_t kEndPadding = 4;

/// The token after the '>' that would close generic arguments opened at `less`, or null if there is none.
const Token* afterGenericArguments(const Token* less);

/// Whether a statement that starts with this identifier is a declaration.
bool startsDeclaration(const Token* name, bool mayBeDotted);

/// Whether this token starts the attributes, modifiers, type and name of a function.
bool startsFunction(const Token* first);

/// Whether this '(' can only start a cast. `(a) - b` cannot be told from here, unless `a` is a built-in type.
bool startsCast(const Token* paren);

/// Whether this is the first word of `block Name {` or `block Name :`.
bool startsBlock(const Token* word);

/// The flags of this identifier if it is a modifier where it stands, and otherwise null.
const ModifierWord* asModifier(const Token* word);

/// The token after any `::Name` or `::Name<...>` that start at `at`. Null for null, or if one is not closed nearby.
const Token* afterNestedNames(const Token* at);

}  // namespace spvmix::frontend
