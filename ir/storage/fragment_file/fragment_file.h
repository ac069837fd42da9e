// A fragment as a standard SPIR-V module, and back, without loss.
#pragma once

#include "ir/fragment/fragment.h"

namespace spvmix::ir {

std::vector<uint32_t> writeFragment(const Fragment& fragment);

/// Trusts nothing in `words`. An error has no file, for the caller to name it.
Result<Fragment> readFragment(std::span<const uint32_t> words);

}  // namespace spvmix::ir
