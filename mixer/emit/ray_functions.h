// Lets the ray-tracing stages of mixins run code that was written for the pixel stage.
#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// Rewrites the function that was emitted last, from word `start` of the module's functions on. A ray has no
/// neighbours, so a texture is sampled at its first level and derivatives are zero. `discard` ignores the hit in the
/// any-hit stage, and comes too late to do anything in the closest-hit stage.
void adaptToRays(StageEmitter& out, const LinkedFunction& function, size_t start);

}  // namespace spvmix::mixer
