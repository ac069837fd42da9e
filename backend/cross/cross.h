// Translates SPIR-V to the text of another shading language.
#pragma once

#include <spvmix/internal/translate_apart.h>
#include <spvmix/target.h>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

/// One stage, in a module of its own.
struct StageModule {
    Stage stage = Stage::Vertex;
    Words words;
    Words unoptimised;  // Empty if `words` are.
};

/// "GLSL", "GLSL ES", "HLSL" or "MSL", for messages.
std::string_view titleOf(Target target);
/// The stage as HLSL calls it, for messages.
std::string_view titleOf(Stage stage);

/// An error for each stage, and for a layout, that the target lacks.
Diagnostics checkPipeline(const Reflection& reflection, Target target);
/// An error for each thing in a stage that the target lacks, and that SPIRV-Cross would write all the same.
Diagnostics checkFeatures(const ParsedModule& module, Stage stage, Target target);
/// Whether some function takes a storage image as a parameter.
bool passesImages(const ParsedModule& module);
Diagnostic lacksFeature(Target target, Stage stage, std::string_view feature);

/// `reserved` is null, or as for `translateApart`.
Result<std::vector<TargetCode>> crossCompile(std::span<const StageModule> stages, const Reflection& reflection,
                                             Target target, const SlotCounts* reserved);

}  // namespace spvmix::backend
