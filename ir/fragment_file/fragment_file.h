// A fragment as a standard SPIR-V module, and back, without loss.
#pragma once

#include "ir/fragment/fragment.h"

namespace spvmix::ir {

std::vector<uint32_t> writeFragment(const Fragment& fragment);

/// Errors have no file.
Result<Fragment> readFragment(std::span<const uint32_t> words);

}  // namespace spvmix::ir
