// Matches the attributes of a mesh to the inputs of a program.
#pragma once

#include "runtime/program/pipeline.h"

namespace spvmix::runtime {

struct VertexInput {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
};

/// Also gives the pipeline its buffer of zeros, if it needs one.
VertexInput matchAttributes(PipelineObject& pipeline, const PipelineState& state);

}  // namespace spvmix::runtime
