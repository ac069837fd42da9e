// A quad is four neighbouring lanes of a wave, and Vulkan leaves open which threads of a group with several rows those
// are. So a stage with groups and quad operations runs its threads as one row, and works out their ids itself.
#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// Ask once the stage's functions have been copied.
bool runsAsOneRow(const StageEmitter& out);

/// What the source expects of a built-in, given the value `id` that it has in the row.
uint32_t valueInGroup(StageEmitter& out, spv::BuiltIn builtIn, uint32_t id);

}  // namespace spvmix::mixer
