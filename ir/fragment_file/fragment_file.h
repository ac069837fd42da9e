// A fragment on disk is a standard SPIR-V module; docs/fragments.md describes it.
#pragma once

#include "ir/fragment/fragment.h"

namespace spvmix::ir {

/// Changes whenever the format does, or the meaning of anything in it. Files of any other version are refused.
inline constexpr uint32_t kFragmentFormatVersion = 1;

std::vector<uint32_t> writeFragment(const Fragment& fragment);

/// Gives back exactly what was written, or one error that names `fileName`.
Result<Fragment> readFragment(std::string_view bytes, std::string_view fileName);

/// `Shader.spv`, or `Shader-HASH.spv` where arguments, macros or dependencies allow several fragments of one shader.
std::string fileNameOf(const Fragment& fragment);

}  // namespace spvmix::ir
