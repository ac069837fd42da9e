// `spvmix dxc` and the program spvmix-dxc, which stand in for DXC.
#pragma once

#include <span>

namespace spvmix::cli::dxc {

/// Takes the arguments after the command's name, and returns DXC's exit code.
int run(std::span<char* const> arguments);

}  // namespace spvmix::cli::dxc
