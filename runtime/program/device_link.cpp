#include <spvmix/device_link.h>

#include "runtime/program/device_check.h"
#include "runtime/vulkan/device_state.h"

namespace spvmix {

Result<Program> linkFor(const Device& device, const ShaderMixer& mixer, const Composition& composition,
                        LinkOptions options) {
    const runtime::Gpu& gpu = *device.state()->gpu;
    options.noDemote = options.noDemote || !runtime::canDemote(gpu);
    options.debugLinesOnly = options.debugLinesOnly || !runtime::takesDebugVariables(gpu);
    Result<Program> linked = mixer.link(composition, options);
    // Only when it must be: a fixed format keeps the host from binding an image of any other.
    if (!linked || !runtime::needsFixedImageFormats(gpu, linked->reflection())) return linked;
    options.fixedImageFormats = true;
    return mixer.link(composition, options);
}

}  // namespace spvmix
