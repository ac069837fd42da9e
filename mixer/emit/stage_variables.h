// Passes on what a plain file's geometry, amplification or mesh stage left in hidden variables: see
// ir/fragment/stage_variables.h.
#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// Writes the outputs for the vertex that was last appended.
void writeAppendedVertex(StageEmitter& out);

/// Before the entry method of an amplification or mesh stage.
void clearMeshCounts(StageEmitter& out);

/// After it. Each ends the wrapper's last block.
void emitMeshTasks(StageEmitter& out);
void emitMeshOutputs(StageEmitter& out);

}  // namespace spvmix::mixer
