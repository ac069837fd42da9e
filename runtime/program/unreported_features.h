// Features that a driver has without saying so. Lavapipe indexes arrays of resources by a uniform value in every
// version, but old ones, such as Debian 12's, do not report it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/vulkan/gpu.h"

namespace spvmix::runtime {

bool hasUnreported(const Gpu& gpu, std::string_view feature);

/// The module without the capabilities of such features, which validation would refuse. Empty if it has none.
std::vector<uint32_t> withoutUnreportedCapabilities(const Gpu& gpu, std::span<const uint32_t> words);

}  // namespace spvmix::runtime
