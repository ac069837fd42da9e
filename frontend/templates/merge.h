// What the blocks of a surface have in common.
#pragma once

#include "frontend/templates/blocks.h"

namespace spvmix::frontend::templates {

/// Fills the properties and keywords, and reports whatever two blocks disagree on.
void mergeBlocks(std::span<const CompiledBlock* const> blocks, ShaderDescription& description, Registry& registry);

}  // namespace spvmix::frontend::templates
