// Links every pass of a surface in one call.
#pragma once

#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>
#include <spvmix/surface.h>

namespace spvmix {

/// `library.describe(surface, options)`, with every pass linked. `options.macros` choose the variant.
/// Any thread may call it.
Result<ShaderDescription> generateShader(ShaderLibrary& library, const std::string& surface,
                                         const LoadOptions& options = {}, const LinkOptions& linkOptions = {});

}  // namespace spvmix
