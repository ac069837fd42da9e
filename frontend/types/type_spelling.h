// A type as text that needs no declaration to be read back, which is how a generic shader gets its type arguments.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "ir/types/type.h"

namespace spvmix::frontend {

/// Such as `half3`, `Texture2D<float>`, `int[2]` or `Pair{int first;int second;}`.
std::string spellOut(const ir::Type& type);

/// Gives the type that a name has where the text is read.
using DeclaredTypes = std::function<std::optional<ir::Type>(std::string_view name)>;

/// Reads what `spellOut` writes, and the bare names of declared types. A struct that is spelled like the declared one
/// of its name is that one, and so has its methods.
std::optional<ir::Type> readSpelling(std::string_view text, const DeclaredTypes& declared);

}  // namespace spvmix::frontend
