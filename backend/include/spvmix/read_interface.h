// Reflection of other compilers' modules.
#pragma once

#include <spvmix/diagnostic.h>
#include <spvmix/transition.h>

namespace spvmix {

/// The interface of any compiler's SPIR-V module, named by its debug names, or by slots and offsets where those are
/// stripped. `fileName` is for diagnostics.
Result<ShaderInterface> readInterface(std::span<const uint32_t> words, std::string_view fileName = {});

}  // namespace spvmix
