#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp>

namespace spvmix::ir {

/// Whether a storage image of this format needs more than every Vulkan or GLSL ES device has.
inline bool isExtendedFormat(uint32_t format) {
    const auto within = [format](uint32_t first, uint32_t last) { return format >= first && format <= last; };
    return within(spv::ImageFormatRg32f, spv::ImageFormatR8Snorm) ||
           within(spv::ImageFormatRg32i, spv::ImageFormatR8i) ||
           within(spv::ImageFormatRgb10a2ui, spv::ImageFormatR8ui);
}

}  // namespace spvmix::ir
