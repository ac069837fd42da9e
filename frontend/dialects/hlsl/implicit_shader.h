// Turns a plain HLSL file into the one shader that ir/fragment/plain_hlsl.h describes.
#pragma once

#include "frontend/preprocess/token.h"
#include "frontend/source/reporter.h"
#include "frontend/syntax/parse.h"

namespace spvmix::frontend::hlsl {

/// Moves the file's declarations into a shader, and adds an adapter for each entry point. `tokens` are the file's.
void makeImplicitShader(Parse& parse, const Tokens& tokens, Reporter& reporter);

}  // namespace spvmix::frontend::hlsl
