// Merges the declarations that the blocks of a surface have in common.
#pragma once

#include "frontend/surfaces/blocks.h"

namespace spvmix::frontend::surfaces {

/// Fills the properties and keywords, and reports whatever two blocks disagree on.
void mergeBlocks(std::span<const CompiledBlock* const> blocks, ShaderDescription& description,
                 SurfaceResolver& resolver);

}  // namespace spvmix::frontend::surfaces
