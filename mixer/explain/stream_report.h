// Where streams are written and read.
#pragma once

#include <functional>

#include "mixer/state/link.h"

namespace spvmix::mixer {

/// Describes each touched stream that `isWanted`, stage by stage. Every line is indented.
std::string describeStreams(const Link& link, const std::function<bool(const LinkedVariable&)>& isWanted);

}  // namespace spvmix::mixer
