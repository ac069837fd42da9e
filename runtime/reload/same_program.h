// Whether an edit made any difference to a program.
#pragma once

#include <spvmix/program.h>

namespace spvmix::runtime {

/// The same code, and the same keys, defaults, sampler states, attributes and pass, which can change while the code
/// stays.
bool isSame(const Program& a, const Program& b);

}  // namespace spvmix::runtime
