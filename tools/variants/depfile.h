// Writes a build's dependencies for make and Ninja.
#pragma once

#include <spvmix/variant_build.h>

namespace spvmix::tools {

/// Returns a Makefile rule that make and Ninja read alike. Some characters have no escape that both understand, so an
/// input whose path has one is listed by way of a symbolic link, which this makes in a folder beside the depfile.
Result<std::string> prepareDepfile(const BuildOptions& options, const BuildResult& result);

}  // namespace spvmix::tools
