// Steps from one module to another.
#pragma once

#include <spvmix/target.h>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

/// The entry points of `stages` and what they reach. Ids and declarations are ordered by first use, so a stage's
/// bytes do not depend on the stages that it was linked with.
Words extractStages(const ParsedModule& module, StageMask stages);

/// GLSL ES has no array of arrays or of structs between stages, and a stage's inputs may have one element for each
/// vertex. This splits each varying of a one-stage module that would be such an array, at either of its ends.
Words splitVaryings(const ParsedModule& module, Stage stage, Stage nextStage);

/// Without the `Unroll` of each loop that would become too large.
Words keepHugeLoopsRolled(const ParsedModule& module);

/// Whether it is an image whose format is left to what the host binds.
bool lacksFormat(const Resource& resource);
/// The `spv::ImageFormat` with 32 bits for each component of `element`.
uint32_t formatFor(const ValueType& element);
/// Gives each image that lacks a format that of its element. No function may take an image as a parameter.
Words nameImageFormats(const ParsedModule& module, const Reflection& reflection);

/// Without NonSemantic.Shader.DebugInfo, but with names, lines and source text. Nothing if the module has none of it.
std::optional<Words> withoutDebugRecords(std::span<const uint32_t> words);

/// Without names, lines and source text.
Words strip(std::span<const uint32_t> words);

/// Keeps every input, output and binding of each entry point. Without a goal it only inlines.
Result<Words> optimise(std::span<const uint32_t> words, Optimisation goal);

}  // namespace spvmix::backend
