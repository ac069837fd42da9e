// The table of formats, and their conversions to and from numbers.
#include "runtime/vulkan/formats.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "ir/types/constant.h"
#include "ir/types/half.h"
#include "runtime/failure.h"

namespace spvmix::runtime {
namespace {

constexpr Format storageFormat(VkFormat vulkan, spv::ImageFormat spirv) {
    const ir::ImageFormat& format = *ir::findImageFormat(spirv);
    return {vulkan, format.name, static_cast<uint32_t>(spirv), format.channels, format.texelBytes, format.encoding};
}

constexpr Format kFormats[] = {
    storageFormat(VK_FORMAT_R32G32B32A32_SFLOAT, spv::ImageFormatRgba32f),
    storageFormat(VK_FORMAT_R16G16B16A16_SFLOAT, spv::ImageFormatRgba16f),
    storageFormat(VK_FORMAT_R32_SFLOAT, spv::ImageFormatR32f),
    storageFormat(VK_FORMAT_R8G8B8A8_UNORM, spv::ImageFormatRgba8),
    storageFormat(VK_FORMAT_R8G8B8A8_SNORM, spv::ImageFormatRgba8Snorm),
    storageFormat(VK_FORMAT_R32G32_SFLOAT, spv::ImageFormatRg32f),
    storageFormat(VK_FORMAT_R16G16_SFLOAT, spv::ImageFormatRg16f),
    storageFormat(VK_FORMAT_B10G11R11_UFLOAT_PACK32, spv::ImageFormatR11fG11fB10f),
    storageFormat(VK_FORMAT_R16_SFLOAT, spv::ImageFormatR16f),
    storageFormat(VK_FORMAT_R16G16B16A16_UNORM, spv::ImageFormatRgba16),
    storageFormat(VK_FORMAT_A2B10G10R10_UNORM_PACK32, spv::ImageFormatRgb10A2),
    storageFormat(VK_FORMAT_R16G16_UNORM, spv::ImageFormatRg16),
    storageFormat(VK_FORMAT_R8G8_UNORM, spv::ImageFormatRg8),
    storageFormat(VK_FORMAT_R16_UNORM, spv::ImageFormatR16),
    storageFormat(VK_FORMAT_R8_UNORM, spv::ImageFormatR8),
    storageFormat(VK_FORMAT_R16G16B16A16_SNORM, spv::ImageFormatRgba16Snorm),
    storageFormat(VK_FORMAT_R16G16_SNORM, spv::ImageFormatRg16Snorm),
    storageFormat(VK_FORMAT_R8G8_SNORM, spv::ImageFormatRg8Snorm),
    storageFormat(VK_FORMAT_R16_SNORM, spv::ImageFormatR16Snorm),
    storageFormat(VK_FORMAT_R8_SNORM, spv::ImageFormatR8Snorm),
    storageFormat(VK_FORMAT_R32G32B32A32_SINT, spv::ImageFormatRgba32i),
    storageFormat(VK_FORMAT_R16G16B16A16_SINT, spv::ImageFormatRgba16i),
    storageFormat(VK_FORMAT_R8G8B8A8_SINT, spv::ImageFormatRgba8i),
    storageFormat(VK_FORMAT_R32_SINT, spv::ImageFormatR32i),
    storageFormat(VK_FORMAT_R32G32_SINT, spv::ImageFormatRg32i),
    storageFormat(VK_FORMAT_R16G16_SINT, spv::ImageFormatRg16i),
    storageFormat(VK_FORMAT_R8G8_SINT, spv::ImageFormatRg8i),
    storageFormat(VK_FORMAT_R16_SINT, spv::ImageFormatR16i),
    storageFormat(VK_FORMAT_R8_SINT, spv::ImageFormatR8i),
    storageFormat(VK_FORMAT_R32G32B32A32_UINT, spv::ImageFormatRgba32ui),
    storageFormat(VK_FORMAT_R16G16B16A16_UINT, spv::ImageFormatRgba16ui),
    storageFormat(VK_FORMAT_R8G8B8A8_UINT, spv::ImageFormatRgba8ui),
    storageFormat(VK_FORMAT_R32_UINT, spv::ImageFormatR32ui),
    storageFormat(VK_FORMAT_A2B10G10R10_UINT_PACK32, spv::ImageFormatRgb10a2ui),
    storageFormat(VK_FORMAT_R32G32_UINT, spv::ImageFormatRg32ui),
    storageFormat(VK_FORMAT_R16G16_UINT, spv::ImageFormatRg16ui),
    storageFormat(VK_FORMAT_R8G8_UINT, spv::ImageFormatRg8ui),
    storageFormat(VK_FORMAT_R16_UINT, spv::ImageFormatR16ui),
    storageFormat(VK_FORMAT_R8_UINT, spv::ImageFormatR8ui),
    storageFormat(VK_FORMAT_R64_UINT, spv::ImageFormatR64ui),
    storageFormat(VK_FORMAT_R64_SINT, spv::ImageFormatR64i),
    {VK_FORMAT_R32G32B32_SFLOAT, "rgb32f", 0, 3, 12, Encoding::Float},
    {VK_FORMAT_R32G32B32_SINT, "rgb32i", 0, 3, 12, Encoding::Int},
    {VK_FORMAT_R32G32B32_UINT, "rgb32ui", 0, 3, 12, Encoding::UInt},
    {VK_FORMAT_R8G8B8A8_SRGB, "", 0, 4, 4, Encoding::UNorm},
    {VK_FORMAT_B8G8R8A8_UNORM, "", 0, 4, 4, Encoding::UNorm},
    {VK_FORMAT_B8G8R8A8_SRGB, "", 0, 4, 4, Encoding::UNorm},
    {VK_FORMAT_D16_UNORM, "depth16", 0, 1, 2, Encoding::UNorm},
    {VK_FORMAT_D32_SFLOAT, "depth", 0, 1, 4, Encoding::Float},
};

template <class Predicate>
const Format* findWhere(Predicate matches) {
    const Format* found = std::find_if(std::begin(kFormats), std::end(kFormats), matches);
    return found == std::end(kFormats) ? nullptr : found;
}

}  // namespace

Scalar Format::scalar() const {
    return texelSize == 8 * channels ? ir::resized(ir::scalarOf(encoding), 8) : ir::scalarOf(encoding);
}

double Format::decode(const std::byte* texel, uint32_t channel) const {
    const uint32_t size = texelSize / channels;
    if (size == sizeof(uint64_t)) {
        uint64_t wide = 0;
        std::memcpy(&wide, texel, size);
        return ir::laneToNumber(scalar(), wide);
    }
    uint32_t bits = 0;
    std::memcpy(&bits, texel + channel * size, size);
    const double range = std::ldexp(1, static_cast<int>(8 * size));
    const double withSign = bits < range / 2 ? bits : bits - range;
    switch (encoding) {
        case Encoding::Float:
            return size == 2 ? ir::halfToFloat(static_cast<uint16_t>(bits)) : std::bit_cast<float>(bits);
        case Encoding::UNorm: return bits / (range - 1);
        case Encoding::SNorm: return std::max(-1.0, withSign / (range / 2 - 1));
        case Encoding::Int: return withSign;
        case Encoding::UInt: return bits;
        default: fail(codes::kInvalidResource, "texels of the packed format '{}' cannot be read", name);
    }
}

void Format::encode(std::byte* texel, uint32_t channel, double value) const {
    const uint32_t size = texelSize / channels;
    const double range = std::ldexp(1, static_cast<int>(8 * size));
    int64_t bits = 0;
    switch (encoding) {
        case Encoding::Float:
            bits = size == 2 ? ir::floatToHalf(static_cast<float>(value))
                             : std::bit_cast<uint32_t>(static_cast<float>(value));
            break;
        case Encoding::UNorm: bits = std::llround(std::clamp(value, 0.0, 1.0) * (range - 1)); break;
        case Encoding::SNorm: bits = std::llround(std::clamp(value, -1.0, 1.0) * (range / 2 - 1)); break;
        case Encoding::Int:
        case Encoding::UInt: bits = std::llround(value); break;
        default: fail(codes::kInvalidResource, "texels of the packed format '{}' cannot be written", name);
    }
    std::memcpy(texel + channel * size, &bits, size);
}

const Format* findFormat(VkFormat format) {
    return findWhere([&](const Format& each) { return each.vulkan == format; });
}

const Format* findFormat(std::string_view name) {
    return findWhere([&](const Format& each) { return !name.empty() && each.name == name; });
}

const Format& wideFormat(Scalar scalar, uint32_t channels) {
    const Encoding encoding = ir::plainEncodingOf(scalar);
    if (scalar == Scalar::Int64) return *findFormat(VK_FORMAT_R64_SINT);
    if (scalar == Scalar::UInt64) return *findFormat(VK_FORMAT_R64_UINT);
    if (channels != 1 && channels != 2) channels = 4;
    return *findWhere([&](const Format& each) {
        return each.encoding == encoding && each.channels == channels && each.texelSize == 4 * channels;
    });
}

const Format& formatFor(const Resource& resource) {
    const Format* declared = findWhere([&](const Format& each) { return each.spirv == resource.format; });
    return resource.format != 0 && declared ? *declared : wideFormat(resource.element.scalar, resource.element.columns);
}

VkImageAspectFlags aspectsOf(VkFormat format) {
    switch (format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
        case VK_FORMAT_S8_UINT: return VK_IMAGE_ASPECT_STENCIL_BIT;
        case VK_FORMAT_D16_UNORM_S8_UINT:
        case VK_FORMAT_D24_UNORM_S8_UINT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
        default: return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

}  // namespace spvmix::runtime
