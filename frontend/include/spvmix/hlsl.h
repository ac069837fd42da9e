// Settings for plain HLSL files. `ShaderLibrary::load("Blit.hlsl")` gives a composition of one shader, which is the
// whole file and is named by its path. Loading does not parse it, so one result serves any macros.
#pragma once

#include <spvmix/composition.h>

#include <cstdint>
#include <string>
#include <vector>

namespace spvmix {

/// The entry points of a file, and how its registers become bindings.
struct HlslOptions {
    /// Each is "vs=NAME", "ps=NAME" or "cs=NAME", or a bare name if the function's signature or name tells its stage.
    /// It takes the place of `MainVS`, `MainPS` or `MainCS`.
    std::vector<std::string> entries;

    /// Added to the number of a `register()` of that class, to give its binding. The defaults are NVRHI's.
    uint32_t shiftT = 0;
    uint32_t shiftS = 128;
    uint32_t shiftB = 256;
    uint32_t shiftU = 384;

    /// The settings travel as reserved macros, so that they key caches and fragments. Add these to
    /// `LoadOptions::macros`, or to the composition's. There are none for the defaults.
    std::vector<Composition::Macro> toMacros() const;
};

}  // namespace spvmix
