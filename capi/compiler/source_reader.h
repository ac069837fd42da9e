#pragma once

#include <spvmix/c/library.h>
#include <spvmix/shader_library.h>

namespace spvmix::capi {

SourceReader sourceReaderOf(spvmix_source_callback callback, std::shared_ptr<void> context);

}  // namespace spvmix::capi
