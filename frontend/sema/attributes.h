// Attributes, registers and sampler states: what a declaration says besides its type.
#pragma once

#include "frontend/sema/declarer.h"

namespace spvmix::frontend::sema {

ir::UserAttribute userAttribute(const Node& attribute);

/// Sets a uniform's or resource's key, attributes, binding, offset and image format. Its kind and type are set.
void applyVariableAttributes(const Level& level, const Node& node, ir::Variable& variable);
void applyBlockAttributes(const Level& level, const Node& node, ir::Block& block);
ir::StageAttributes stageAttributes(const Level& level, const Node& function);

SamplerState samplerState(const Level& level, const Node& stateBlock);

std::string lowerCase(std::string_view text);

}  // namespace spvmix::frontend::sema
