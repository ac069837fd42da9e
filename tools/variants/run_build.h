// A build, for callers that must know exactly what it read.
#pragma once

#include <spvmix/variant_build.h>

#include "frontend/cache/disk_view.h"

namespace spvmix::tools {

/// As `buildVariants`. `read` gets the disk as the build saw it, unless the build could not start.
BuildResult runBuild(const BuildOptions& options, std::shared_ptr<frontend::DiskView>& read);

}  // namespace spvmix::tools
