#pragma once

#include <spvmix/c/library.h>
#include <spvmix/shader_library.h>

struct spvmix_library {
    std::shared_ptr<spvmix::ShaderLibrary> value;
};

namespace spvmix::capi {

ShaderLibrary& libraryOf(const spvmix_library* library);
LoadOptions loadOptionsOf(const spvmix_load_options* options);

}  // namespace spvmix::capi
