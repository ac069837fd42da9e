// What a module asks of a Vulkan device.
#pragma once

#include <spvmix/reflection.h>

#include <span>

#include "support/arena.h"

namespace spvmix::ir {

/// Sets `features` and `extensions` from the module's capabilities and from the rest of the reflection.
void addRequirements(std::span<const uint32_t> words, Reflection& reflection, Arena& storage);

}  // namespace spvmix::ir
