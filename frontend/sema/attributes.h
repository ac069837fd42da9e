// Attributes, registers and sampler states: what a declaration says besides its type.
#pragma once

#include "frontend/sema/declarer.h"

namespace spvmix::frontend::sema {

ir::UserAttribute userAttribute(const Node& attribute);

/// Sets a uniform's or resource's key, attributes, binding, offset and image format. Its kind and type are set.
void applyVariableAttributes(const Level& level, const Node& node, ir::Variable& variable);
void applyBlockAttributes(const Level& level, const Node& node, ir::Block& block);
/// What `[[vk::location]]` gives a parameter, or none.
uint32_t explicitLocation(const Level& level, const Node& parameter);
ir::StageAttributes stageAttributes(const Level& level, const Node& function);

SamplerState samplerState(const Level& level, const Node& stateBlock);

std::string lowerCase(std::string_view text);
/// `Shader.member`, or the bare name in a plain HLSL file.
std::string defaultKey(const Level& level, std::string_view member);

}  // namespace spvmix::frontend::sema
