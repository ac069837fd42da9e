// Settings for plain HLSL files. `ShaderLibrary::load("Blit.hlsl")` gives a composition of one shader, which is the
// whole file and is named by its path. Loading does not parse it, so one result serves any macros.
#pragma once

#include <spvmix/composition.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spvmix {

/// The entry points of a file, how its registers become bindings, and the version of the language.
struct HlslOptions {
    /// A binding of a descriptor set.
    struct Descriptor {
        uint32_t binding = 0;
        uint32_t set = 0;
    };

    /// The shift of one class of registers in one space.
    struct SpaceShift {
        char registerClass = 't';  ///< 't', 's', 'b' or 'u'.
        uint32_t space = 0;
        uint32_t shift = 0;
    };

    /// Where one register goes.
    struct RegisterBinding {
        char registerClass = 't';
        uint32_t number = 0;
        uint32_t space = 0;
        Descriptor descriptor;
    };

    /// Each is "vs=NAME", "ps=NAME" or "cs=NAME", or a bare name if the function's signature or name tells its stage.
    /// It takes the place of `MainVS`, `MainPS` or `MainCS`.
    std::vector<std::string> entries;

    /// Added to the number of a `register()` of that class, to give its binding. The defaults are NVRHI's.
    uint32_t shiftT = 0;
    uint32_t shiftS = 128;
    uint32_t shiftB = 256;
    uint32_t shiftU = 384;
    /// They take the place of those four in their spaces. Of two for one class and space the later wins.
    std::vector<SpaceShift> spaceShifts;
    /// A resource without a register takes the lowest free binding from the shift of its class, not from 0.
    bool shiftsUnregistered = false;
    /// If there are any, every resource needs a register that is listed here, and no shift applies.
    std::vector<RegisterBinding> registerBindings;
    /// The set of a resource that names none.
    uint32_t defaultSet = 0;
    /// The places of `$Globals`, `ResourceDescriptorHeap`, `SamplerDescriptorHeap` and the heap's counters.
    std::optional<Descriptor> globals;
    std::optional<Descriptor> resourceHeap;
    std::optional<Descriptor> samplerHeap;
    std::optional<Descriptor> counterHeap;

    /// 2016, 2017, 2018 or 2021, or 2029 for 202x. This and the next two hold for mixins too.
    uint32_t version = 2018;
    /// `half`, `min16float` and their kin have 16 bits.
    bool has16BitTypes = false;
    /// A matrix is row-major unless the source says otherwise.
    bool packsRows = false;

    /// Such as "ps_6_6". It sets `__SHADER_TARGET_STAGE` and the model's macros. With "lib_6_3" or later, each function
    /// that has a `[shader]` attribute is an entry point.
    std::string profile;
    /// What `__SPIRV_MINOR_VERSION__` says.
    uint32_t spirvMinorVersion = 4;
    /// The input is plain HLSL whatever its extension, it has no entry points but those asked for, and an `#include` is
    /// looked for beside each file on the way to it before any folder.
    bool likeDxc = false;

    /// The settings travel as reserved macros, so that they key caches and fragments. Add these to
    /// `LoadOptions::macros`, or to the composition's. There are none for the defaults.
    std::vector<Composition::Macro> toMacros() const;
};

}  // namespace spvmix
