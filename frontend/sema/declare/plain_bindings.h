// The bindings of a plain HLSL file. They follow from its declarations alone, so all its stages agree on them.
#pragma once

#include "frontend/sema/declare/declarer.h"

namespace spvmix::frontend::sema {

/// What is added to a register of the class `letter` in that space. Zero in a mixin.
uint32_t registerShift(const DeclContext& level, char letter, uint32_t space);

/// Gives each resource and buffer that asks for no binding the lowest free one of its set, in declaration order.
void bindUnregistered(const DeclContext& level);

}  // namespace spvmix::frontend::sema
