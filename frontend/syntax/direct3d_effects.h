// Accepts the leftovers of Direct3D's effect files, which old shaders still hold.
#pragma once

#include "frontend/preprocess/token.h"

namespace spvmix::frontend {

/// Removes each `technique`, which means nothing to a shader compiler, and turns Direct3D 9's
/// `= sampler_state { ... }` into a plain block of states.
void dropDirect3dEffectSyntax(Tokens& tokens);

}  // namespace spvmix::frontend
