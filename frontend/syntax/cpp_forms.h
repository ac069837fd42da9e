// Rewrites the forms that HLSL 2021 took from C++ into ones that the grammar has, and marks the names of templates.
#pragma once

#include <string_view>
#include "frontend/preprocess/token.h"
#include "frontend/source/arena.h"

namespace spvmix::frontend {

/// The made-up type in `typedef __static_assert<(condition), "message"> name;`, which stands for a `static_assert`.
inline constexpr std::string_view kStaticAssertType = "__static_assert";
/// What the name of a bit field starts with, if the source gives it none.
inline constexpr std::string_view kUnnamedBitsPrefix = "unnamed_bits_";
/// What the name of the member starts with that stands for a struct's `using Base::name;`.
inline constexpr std::string_view kUsingPrefix = "using.";

/// In plain HLSL `class` declares a struct, and every `using A = B;` a type. In SDSL those declare a shader and, at
/// file level, may be an alias of C#.
void rewriteCppForms(Tokens& tokens, bool isPlainHlsl, Arena& arena);

}  // namespace spvmix::frontend
