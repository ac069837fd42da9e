#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// Puts the stage's initialisers in merged order, but each after those of the statics that it uses. A slot or an
/// override comes later in merged order than the initialiser that calls it.
void orderStatics(StageEmitter& out);

}  // namespace spvmix::mixer
