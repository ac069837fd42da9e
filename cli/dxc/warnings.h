// What DXC's -W flags do to our warnings.
#pragma once

#include <spvmix/diagnostic.h>

#include <span>
#include <string>

namespace spvmix::cli::dxc {

/// Drops warnings, or makes errors of them. `flags` are in order, without their "-W".
void applyWarningFlags(std::span<const std::string> flags, Diagnostics& diagnostics);

}  // namespace spvmix::cli::dxc
