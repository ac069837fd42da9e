// A stage's input and output variables, and the copies between them and the streams.
#pragma once

#include "ir/fragment/plain_hlsl.h"
#include "mixer/emit/stream_values.h"

namespace spvmix::mixer {

void declarePorts(StageEmitter& out);

/// Copies the inputs that exist once per invocation into their streams.
void readInputs(StageEmitter& out);

/// An array of `Input` or `Output`, made from the per-vertex inputs or from the hull stage's own outputs.
uint32_t readVertices(StageEmitter& out, const ir::Type& array);

/// The input variable that carries a stream from the stage before, or 0 if there is none.
uint32_t interpolatedInput(const StageEmitter& out, const LinkedVariable& stream);

/// Loads a built-in `uint`, declaring it if no stream asked for it.
uint32_t readIndex(StageEmitter& out, spv::BuiltIn builtIn);

/// Writes all outputs but a patch's. In the hull stage, `controlPoint` is the id of the vertex's index.
void writeOutputs(StageEmitter& out, StreamValue source, uint32_t controlPoint = 0);

/// Writes the outputs of one vertex or primitive, which is a value of `type`. In the mesh stage, `index`
/// is the id of its index.
void writeItem(StageEmitter& out, uint32_t item, const ir::Type& type, ir::PortRate rate, uint32_t index = 0);

/// Fills the `OutputPatch` of a plain file's patch-constant function.
void readOwnOutputs(StageEmitter& out);

void writePatchOutputs(StageEmitter& out);

}  // namespace spvmix::mixer
