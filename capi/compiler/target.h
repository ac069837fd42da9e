#pragma once

#include <spvmix/c/target.h>
#include <spvmix/target.h>

namespace spvmix::capi {

TargetOptions targetOptionsOf(const spvmix_target_options* options);

}  // namespace spvmix::capi
