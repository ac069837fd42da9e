// Reads the facts about declarations off a finished link.
#pragma once

#include <spvmix/internal/link_facts.h>

#include "mixer/state/link.h"

namespace spvmix::mixer {

LinkFacts factsOf(Link& link);

}  // namespace spvmix::mixer
