// The objects behind the runtime's handles.
#pragma once

#include <spvmix/c/vulkan/frame.h>
#include <spvmix/live_program.h>
#include <spvmix/parameter_scope.h>

#include <memory>
#include <vector>

struct spvmix_device {
    spvmix::Device value;
    spvmix_device_handles handles;
};

struct spvmix_buffer {
    spvmix::Buffer value;
};

struct spvmix_texture {
    spvmix::Texture value;
};

struct spvmix_parameters {
    spvmix::Parameters& value;
};

struct spvmix_parameter_scope {
    spvmix::ParameterScope value;
    spvmix_parameters parameters{value.parameters()};
};

struct spvmix_pipeline {
    spvmix::Pipeline value;
};

struct spvmix_live_program {
    std::shared_ptr<spvmix::LiveProgram> value;
    spvmix_parameters parameters{value->parameters()};
};

namespace spvmix::capi {

/// For `spvmix_bytes_destroy`.
spvmix_bytes* newBytes(std::vector<std::byte> content);
std::span<const std::byte> contentOf(const void* bytes, size_t size);

VkSampleCountFlagBits sampleCountOf(uint32_t samples);

/// Takes over the state's context, so call it before any other check that can fail.
PipelineState pipelineStateOf(const spvmix_pipeline_state* state);

}  // namespace spvmix::capi
