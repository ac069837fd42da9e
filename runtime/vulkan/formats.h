// The uncompressed formats that the runtime can fill and read back.
#pragma once

#include <spvmix/reflection.h>
#include <vulkan/vulkan_core.h>

#include <cstddef>

#include "ir/types/image_formats.h"

namespace spvmix::runtime {

using Encoding = ir::TexelEncoding;

struct Format {
    VkFormat vulkan;
    std::string_view name;
    uint32_t spirv;  ///< The `ImageFormat`, or 0.
    uint32_t channels;
    uint32_t texelSize;
    Encoding encoding;

    Scalar scalar() const;
    /// Reads or writes one channel. Both fail on a packed format.
    double decode(const std::byte* texel, uint32_t channel) const;
    void encode(std::byte* texel, uint32_t channel, double value) const;
};

/// Looks a format up. Returns null if the runtime does not support it.
const Format* findFormat(VkFormat format);
const Format* findFormat(std::string_view name);

/// 32 bits a channel, but for one 64-bit integer. Three channels become four, which every device has.
const Format& wideFormat(Scalar scalar, uint32_t channels = 4);
/// Whether it is a storage or constant buffer, which has no format.
inline bool holdsBytes(const Resource& resource) {
    return resource.kind == ResourceKind::StorageBuffer || resource.kind == ResourceKind::ConstantBuffer;
}
/// The format that a resource declares, or else a wide one for its element.
const Format& formatFor(const Resource& resource);

VkImageAspectFlags aspectsOf(VkFormat format);
inline bool isCompressed(VkFormat format) {
    return format >= VK_FORMAT_BC1_RGB_UNORM_BLOCK && format <= VK_FORMAT_ASTC_12x12_SRGB_BLOCK;
}

}  // namespace spvmix::runtime
