#pragma once

#include <spvmix/family.h>
#include <spvmix/render_state.h>

#include "ir/fragment/snapshot.h"

namespace spvmix::mixer {

/// `Family::link`. The caller's stack must be large enough to compile on.
Result<Family> linkFamily(const ir::FragmentSnapshot& snapshot, const Composition& composition,
                          const LinkOptions& options);

/// Identifies all of a pass but its surface. Null gives 0.
ir::Hash hashOfPass(const PassInfo* pass);

}  // namespace spvmix::mixer
