// Attributes, registers and sampler states: what a declaration says besides its type.
#pragma once

#include "frontend/sema/declare/declarer.h"

namespace spvmix::frontend::sema {

ir::UserAttribute userAttribute(const Node& attribute);

/// Sets a uniform's or resource's key, attributes, binding, offset and image format. Its kind and type are set.
void applyVariableAttributes(const DeclContext& level, const Node& node, ir::Variable& variable);
/// What `[[vk::counter_binding]]` asks for.
ir::RequestedBinding counterBinding(const DeclContext& level, const Node& node, const ir::Variable& buffer);
void applyBlockAttributes(const DeclContext& level, const Node& node, ir::ParameterGroup& block);
/// What `[[vk::location]]` gives a parameter, or none.
uint32_t explicitLocation(const DeclContext& level, const Node& parameter);
/// What `[[vk::index]]` gives it: 1 for the second source of blending, and otherwise 0.
uint8_t blendIndex(const DeclContext& level, const Node& parameter);
ir::StageAttributes stageAttributes(const DeclContext& level, const Node& function);

SamplerState samplerState(const DeclContext& level, const Node& stateBlock);

/// `Shader.member`, or the bare name in a plain HLSL file.
std::string defaultKey(const DeclContext& level, std::string_view member);

}  // namespace spvmix::frontend::sema
