// A build, for callers that must know exactly what it read.
#pragma once

#include <spvmix/internal/batch_library.h>
#include <spvmix/variant_build.h>

namespace spvmix::tools {

/// Builds as `buildVariants` does, and reads every source through `disk`.
BuildResult runBuild(const BuildOptions& options, const frontend::DiskSnapshot& disk);

}  // namespace spvmix::tools
