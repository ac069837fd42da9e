// Finds out whether lavapipe has cut a loop short.
//
// Mesa 22's allows all the loops of one invocation 65,535 passes together. After that each loop runs once and ends,
// with no error. So each entry point is made to finish with a short loop, and to set a flag if that ends early.
#pragma once

#include <spvmix/device.h>
#include <spvmix/program.h>

namespace spvmix::viewer {

/// The key of a storage buffer of two words, both zero at first. The first is the flag.
inline constexpr std::string_view kLoopFlagKey = "Spvmix.LoopFlag";

/// Returns the program unchanged if it has no loop, or if the device is not lavapipe.
Program guardLoops(const Device& device, const Program& program);

}  // namespace spvmix::viewer
