// Turns a plain HLSL file into the one shader that ir/fragment/plain_hlsl.h describes.
#pragma once

#include "frontend/preprocess/macro_table.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend::hlsl {

/// Looks up the reserved macros, so that the parse depends on them. It comes before preprocessing, which could
/// otherwise hide them with `#undef`.
void readSettings(MacroTable& macros);

/// Moves the file's declarations into a shader, and adds an adapter for each entry point. `tokens` are the file's.
void makeImplicitShader(Parse& parse, const Tokens& tokens, Reporter& reporter);

}  // namespace spvmix::frontend::hlsl
