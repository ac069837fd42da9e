// Lavapipe makes machine code at a pipeline's first draw, on the queue that the host's frames wait for, and the code
// depends on the textures' formats, the samplers and some uniforms. So before a swap we draw the new program, bound
// alike, on a second device. That leaves the code in Mesa's disk cache, where the host's first draw finds it.
#pragma once

#include <spvmix/live_program.h>

#include <variant>

#include "runtime/vulkan/gpu.h"

namespace spvmix::runtime {

/// The first draws of one pipeline, in terms that belong to no device.
struct WarmUpDraw {
    struct TexelBuffer {
        VkFormat format = VK_FORMAT_UNDEFINED;
        size_t size = 0;
    };

    struct Binding {
        uint32_t resource = 0;
        uint32_t element = 0;
        std::variant<TextureDescription, SamplerState, TexelBuffer> description;
    };

    struct Draw {
        std::vector<std::vector<std::byte>> uniforms;
        std::vector<Binding> bindings;
    };

    Program program;
    PipelineState state;
    std::vector<Draw> draws;
};

/// Whether the driver puts off its work, and has a cache to keep it in.
bool gainsByRehearsal(const Gpu& gpu);

/// Plans what `live` would draw first if it swapped to `next` now. Call it on the thread that uses `live`.
WarmUpDraw planRehearsal(LiveProgram& live, const Pipeline& next, const PipelineState& state);

/// Returns once the cache is written. What fails costs only a late frame, so it gives a warning and the rest go on.
Diagnostics rehearse(const Gpu& gpu, std::span<const WarmUpDraw> rehearsals);

}  // namespace spvmix::runtime
