// The reserved macros in which `HlslOptions` reach the compiler.
#pragma once

#include <spvmix/hlsl.h>

#include <array>
#include <span>

namespace spvmix::frontend::hlsl {

/// `HlslOptions::entries`, with commas between them.
inline constexpr std::string_view kEntriesMacro = "__SPVMIX_ENTRIES";

struct RegisterClass {
    char letter;
    std::string_view macro;
    uint32_t HlslOptions::*shift;
};

inline constexpr std::array<RegisterClass, 4> kRegisterClasses{{
    {'t', "__SPVMIX_SHIFT_T", &HlslOptions::shiftT},
    {'s', "__SPVMIX_SHIFT_S", &HlslOptions::shiftS},
    {'b', "__SPVMIX_SHIFT_B", &HlslOptions::shiftB},
    {'u', "__SPVMIX_SHIFT_U", &HlslOptions::shiftU},
}};

/// The reverse of `HlslOptions::toMacros`. A shift that is no number comes out as the largest.
HlslOptions optionsFrom(std::span<const Composition::Macro> macros);

}  // namespace spvmix::frontend::hlsl
