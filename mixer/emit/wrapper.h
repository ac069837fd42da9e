#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// Emits the function that SPIR-V enters: it copies inputs into streams, initialises statics, calls the entry
/// method with its arguments, and copies streams to outputs. Returns its id.
uint32_t emitWrapper(StageEmitter& out);

}  // namespace spvmix::mixer
