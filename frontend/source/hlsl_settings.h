// The reserved macros in which `HlslOptions` reach the compiler, and the macros that they predefine.
#pragma once

#include <spvmix/hlsl.h>

#include <span>
#include <string_view>
#include <vector>

namespace spvmix::frontend::hlsl {

/// Starts the name of each reserved macro.
inline constexpr std::string_view kSettingPrefix = "__SPVMIX_";

/// The reserved macros that a plain HLSL file depends on, or those that any other file does.
std::vector<std::string_view> settingMacros(bool isPlainHlsl);

/// The reverse of `HlslOptions::toMacros`. A number that is malformed comes out as the largest.
HlslOptions optionsFrom(std::span<const Composition::Macro> macros);

/// What is added to a register of the class `letter` in that space.
uint32_t shiftOf(const HlslOptions& options, char letter, uint32_t space);

/// The macros that DXC defines under these options.
std::vector<Composition::Macro> predefinedMacros(const HlslOptions& options);

}  // namespace spvmix::frontend::hlsl
