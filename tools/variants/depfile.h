// What a build tells make and Ninja.
#pragma once

#include <spvmix/variant_build.h>

namespace spvmix::tools {

/// A Makefile rule, as make and Ninja read it.
std::string toDepfile(const BuildOptions& options, const BuildResult& result);

}  // namespace spvmix::tools
