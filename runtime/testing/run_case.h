// Runs one case on a linked program.
#pragma once

#include <spvmix/shader_test.h>

#include "runtime/testing/header.h"

namespace spvmix::runtime {

/// Fails if the header or the module is at fault; a wrong value is a result.
CaseResult runOnDevice(const Device& device, const Program& program, CaseHeader& header);

/// Fails if the validation layer has said anything. The driver may crash on what the layer has already refused.
void requireNoMessages(const Device& device);

/// A failed case, with the diagnostics as its message.
CaseResult failedWith(const Diagnostics& diagnostics);

}  // namespace spvmix::runtime
