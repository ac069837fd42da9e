#pragma once

#include <string>

#include "mixer/state/link.h"

namespace spvmix::mixer {

/// The section of an explanation that lists each selector's alternatives. Empty if there are no choices.
std::string explainChoices(Link& link);

}  // namespace spvmix::mixer
