// Links for one device, in the forms that it can run.
#pragma once

#include <spvmix/device.h>
#include <spvmix/shader_mixer.h>

namespace spvmix {

/// Like ShaderMixer::link, but it sets `noDemote` if the device cannot demote, and `fixedImageFormats` if the program
/// would read or write an image without a format and the device cannot.
Result<Program> linkFor(const Device& device, const ShaderMixer& mixer, const Composition& composition,
                        LinkOptions options = {});

}  // namespace spvmix
