// Rewrites the forms that HLSL 2021 took from C++ into ones that the grammar has, and marks the names of templates.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/arena.h"

namespace spvmix::frontend {

/// The made-up type in `typedef __static_assert<(condition), "message"> name;`, which stands for a `static_assert`.
inline constexpr std::string_view kStaticAssertType = "__static_assert";

/// In plain HLSL `class` declares a struct, and every `using A = B;` a type. In SDSL those declare a shader and, at
/// file level, may be an alias of C#.
void rewriteCppForms(Tokens& tokens, bool isPlainHlsl, Arena& arena);

}  // namespace spvmix::frontend
