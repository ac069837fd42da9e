// Six materials that share one program, because each is only a row of a buffer and a texture of a table. They are drawn
// by the pixel stage or by hit shaders, with the same mixins.
#pragma once

#include <spvmix/preview.h>

namespace sample {

/// A ball in patches of all the materials, from one draw. The device needs `runtimeDescriptorArray`.
spvmix::Picture drawBindless(const spvmix::Device& device, uint32_t size);

/// Balls on a floor, with shadows and reflections. The device also needs `rayTracingPipeline`.
spvmix::Picture traceBindless(const spvmix::Device& device, uint32_t width, uint32_t height);

/// Returns the program's exit status.
int save(const spvmix::Picture& picture, const char* path);

}  // namespace sample
