// The streams that a geometry stage's `[StreamOutput]` hands to buffers.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

/// The latest override of the stage's entry method that has a `[StreamOutput]`, or null.
const Override* findStreamOutput(const LinkedStage& stage);

/// Makes the geometry stage output what it captures: the pixel stage takes those streams. Without a pixel stage, it
/// returns a stand-in for one, which is null if nothing is captured.
const LinkedStage* requestStreamOutput(Link& link);

/// Fills `Link::streamOutputs`, once the geometry stage has its outputs.
void describeStreamOutput(Link& link);

}  // namespace spvmix::mixer
