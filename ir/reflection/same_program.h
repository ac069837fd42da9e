// Compares programs, to tell whether an edit changed one.
#pragma once

#include <spvmix/program.h>

namespace spvmix::ir {

/// Whether both have the same code and reflection. Keys, defaults, sampler states and a pass's state can change while
/// the code stays.
bool isSame(const Program& a, const Program& b);

}  // namespace spvmix::ir
