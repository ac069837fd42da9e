#pragma once

#include <spvmix/family.h>

namespace spvmix::runtime {

/// The family's code under a reflection that makes it pass for one material: the material's parameters have their own
/// keys, the selectors have the selection as their defaults, and all else has a key that no host uses. Values, scopes
/// and swaps then need to know nothing of families.
Program makeStandIn(const Program& family, const Selection& selection, const Program& own);

/// Whether a key of a stand-in is none of the material's.
bool isHiddenKey(std::string_view key);

}  // namespace spvmix::runtime
