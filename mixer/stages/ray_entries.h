// The entry points of the ray-tracing stages. Unlike any other stage, each of these can have several.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

/// Each node has an entry point for each name that a `shader` attribute marks in its mixins, and it is called like a
/// key: `Hit.materials[2]`. The last of a stage is its `main`.
void pickRayEntries(Link& link, LinkedStage& stage);

}  // namespace spvmix::mixer
