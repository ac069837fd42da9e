#pragma once

#include <spvmix/c/library.h>
#include <spvmix/shader_library.h>

struct spvmix_library {
    std::shared_ptr<spvmix::ShaderLibrary> value;
};

namespace spvmix::capi {

ShaderLibrary& libraryOf(const spvmix_library* library);
std::vector<std::filesystem::path> pathsOf(const char* const* texts, size_t count, const char* name);
/// Takes over the options' context, so call it before any other check that can fail.
LibraryOptions libraryOptionsOf(const spvmix_library_options* given);
LoadOptions loadOptionsOf(const spvmix_load_options* options);

}  // namespace spvmix::capi
