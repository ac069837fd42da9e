// Checks a program against a device's features and limits. Beyond them a driver may crash, or draw anything.
#pragma once

#include <spvmix/program.h>

#include "runtime/vulkan/gpu.h"

namespace spvmix::runtime {

bool canDemote(const Gpu& gpu);
/// Whether a module may have NonSemantic instructions.
bool takesDebugVariables(const Gpu& gpu);
/// Whether the program reads or writes an image without a format, and the device cannot do so for every format.
bool needsFixedImageFormats(const Gpu& gpu, const Reflection& reflection);

/// Fails with an error for each feature that the device lacks and each limit that the program passes.
void checkFitsDevice(const Gpu& gpu, const Program& program, uint32_t unsizedArrayLength = 1);

}  // namespace spvmix::runtime
