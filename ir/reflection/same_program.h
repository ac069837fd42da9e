// Whether an edit made any difference to a program.
#pragma once

#include <spvmix/program.h>

namespace spvmix::ir {

/// The same code and reflection. Keys, defaults, sampler states and a pass's state can change while the code stays.
bool isSame(const Program& a, const Program& b);

}  // namespace spvmix::ir
