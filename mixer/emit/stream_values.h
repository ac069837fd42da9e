// Values of `Streams`, `Input`, `Output` and `Constants`: structs whose fields are some of a stage's streams.
#pragma once

#include "mixer/emit/stage_emitter.h"

namespace spvmix::mixer {

/// A value of a streams type. Without an id, it stands for the current streams.
struct StreamValue {
    uint32_t id = 0;
    ir::StreamsKind kind = ir::StreamsKind::Streams;
};

/// Makes the placeholders stand for this stage's structs, unless they do already.
void declareStreamTypes(StageEmitter& out);

/// The value's field for the stream, or the stream's current content if it has none.
uint32_t fieldOf(StageEmitter& out, StreamValue value, LinkedVariable& stream);

/// Converts a streams value to another kind, and returns its id: `result` if that is given, or else a new one.
uint32_t convertStreams(StageEmitter& out, StreamValue from, ir::StreamsKind to, uint32_t result = 0);

void storeStreams(StageEmitter& out, StreamValue value);

/// Arithmetic on the fields that hold floats. The others are taken from the first operand that has fields.
void combineStreams(StageEmitter& out, const ir::Step& step, uint32_t a, uint32_t b, uint32_t result);

}  // namespace spvmix::mixer
