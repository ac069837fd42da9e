// All that the driver is told about a pipeline, kept until a thread is free to tell it.
#pragma once

#include <optional>

#include "runtime/program/fixed_functions.h"
#include "runtime/program/vertex_input.h"

namespace spvmix::runtime {

struct Recipe {
    PipelineObject pipeline;  ///< Without its compilation.
    PipelineState state;
    StartOptions options;  ///< Without `previous`.
    VertexInput input;
    FixedFunctions fixed{};  ///< Of a graphics pipeline.
};

struct Specialisation {
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint64_t> values;
};

/// The constants that the host has set, of those that any of `stages` uses.
Specialisation specialise(const Reflection& reflection, const PipelineState& state, StageMask stages = ~StageMask{});

/// Equal for states that give equal pipelines of any program.
std::string keyOfState(const PipelineState& state, uint64_t renderPassIdentity);
/// Each is equal for recipes that give the same: the whole pipeline; its library of the vertex input and the stages
/// before the rasteriser; or its library of the rest.
std::string keyOfWhole(const Recipe& recipe);
std::string keyOfGeometryHalf(const Recipe& recipe);
std::string keyOfPixelHalf(const Recipe& recipe);

}  // namespace spvmix::runtime
