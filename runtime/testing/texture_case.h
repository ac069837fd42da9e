// A `main(...)` case: one pixel of a texture program.
#pragma once

#include <spvmix/shader_test.h>
#include <spvmix/texture_program.h>

#include "runtime/testing/header.h"

namespace spvmix::runtime {

/// `linked` is what the file at `path` links to. Fails if the header or the module is at fault.
CaseResult runTextureCase(const Device& device, TextureScheduler& scheduler, const std::string& path,
                          const Program& linked, CaseHeader& header);

}  // namespace spvmix::runtime
