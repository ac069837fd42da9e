// Passes on what an amplification or mesh stage, or a plain file's geometry stage, left in hidden variables: see
// ir/fragment/stage_variables.h.
#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// Writes the outputs for the vertex that was last appended to one of the stage's output streams, and emits it.
void emitAppendedVertex(StageEmitter& out, uint32_t vertexStream);

/// After all of a geometry stage's functions have been emitted.
void finishVertexStreams(StageEmitter& out);

/// Before the entry method of an amplification or mesh stage.
void clearMeshCounts(StageEmitter& out);

/// After it. Each ends the wrapper's last block.
void emitMeshTasks(StageEmitter& out);
void emitMeshOutputs(StageEmitter& out);

}  // namespace spvmix::mixer
