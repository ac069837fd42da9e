#pragma once

#include <spvmix/c/render_state.h>
#include <spvmix/render_state.h>

#include "capi/mirror.h"

namespace spvmix::capi {

spvmix_pass convert(Mirror& mirror, const PassInfo& pass);

}  // namespace spvmix::capi
