// Only depth textures can be compared, and not every device can filter them. So whoever makes up a texture must know
// how the code samples it, which no HLSL type says.
#pragma once

#include <spvmix/program.h>

#include <vector>

namespace spvmix::runtime {

/// Finds, for each resource of the reflection, whether the code samples it with a depth comparison.
std::vector<bool> findComparedTextures(const Program& program);

}  // namespace spvmix::runtime
