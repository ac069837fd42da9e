// The table of formats, and their conversions to and from numbers.
#include "runtime/vulkan/formats.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <spirv/unified1/spirv.hpp>

#include "runtime/failure.h"

namespace spvmix::runtime {
namespace {

constexpr Format kFormats[] = {
    {VK_FORMAT_R32G32B32A32_SFLOAT, "rgba32f", spv::ImageFormatRgba32f, 4, 16, Encoding::Float},
    {VK_FORMAT_R16G16B16A16_SFLOAT, "rgba16f", spv::ImageFormatRgba16f, 4, 8, Encoding::Float},
    {VK_FORMAT_R32_SFLOAT, "r32f", spv::ImageFormatR32f, 1, 4, Encoding::Float},
    {VK_FORMAT_R8G8B8A8_UNORM, "rgba8", spv::ImageFormatRgba8, 4, 4, Encoding::UNorm},
    {VK_FORMAT_R8G8B8A8_SNORM, "rgba8snorm", spv::ImageFormatRgba8Snorm, 4, 4, Encoding::SNorm},
    {VK_FORMAT_R32G32_SFLOAT, "rg32f", spv::ImageFormatRg32f, 2, 8, Encoding::Float},
    {VK_FORMAT_R16G16_SFLOAT, "rg16f", spv::ImageFormatRg16f, 2, 4, Encoding::Float},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, "r11fg11fb10f", spv::ImageFormatR11fG11fB10f, 3, 4, Encoding::Packed},
    {VK_FORMAT_R16_SFLOAT, "r16f", spv::ImageFormatR16f, 1, 2, Encoding::Float},
    {VK_FORMAT_R16G16B16A16_UNORM, "rgba16", spv::ImageFormatRgba16, 4, 8, Encoding::UNorm},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, "rgb10a2", spv::ImageFormatRgb10A2, 4, 4, Encoding::Packed},
    {VK_FORMAT_R16G16_UNORM, "rg16", spv::ImageFormatRg16, 2, 4, Encoding::UNorm},
    {VK_FORMAT_R8G8_UNORM, "rg8", spv::ImageFormatRg8, 2, 2, Encoding::UNorm},
    {VK_FORMAT_R16_UNORM, "r16", spv::ImageFormatR16, 1, 2, Encoding::UNorm},
    {VK_FORMAT_R8_UNORM, "r8", spv::ImageFormatR8, 1, 1, Encoding::UNorm},
    {VK_FORMAT_R16G16B16A16_SNORM, "rgba16snorm", spv::ImageFormatRgba16Snorm, 4, 8, Encoding::SNorm},
    {VK_FORMAT_R16G16_SNORM, "rg16snorm", spv::ImageFormatRg16Snorm, 2, 4, Encoding::SNorm},
    {VK_FORMAT_R8G8_SNORM, "rg8snorm", spv::ImageFormatRg8Snorm, 2, 2, Encoding::SNorm},
    {VK_FORMAT_R16_SNORM, "r16snorm", spv::ImageFormatR16Snorm, 1, 2, Encoding::SNorm},
    {VK_FORMAT_R8_SNORM, "r8snorm", spv::ImageFormatR8Snorm, 1, 1, Encoding::SNorm},
    {VK_FORMAT_R32G32B32A32_SINT, "rgba32i", spv::ImageFormatRgba32i, 4, 16, Encoding::Int},
    {VK_FORMAT_R16G16B16A16_SINT, "rgba16i", spv::ImageFormatRgba16i, 4, 8, Encoding::Int},
    {VK_FORMAT_R8G8B8A8_SINT, "rgba8i", spv::ImageFormatRgba8i, 4, 4, Encoding::Int},
    {VK_FORMAT_R32_SINT, "r32i", spv::ImageFormatR32i, 1, 4, Encoding::Int},
    {VK_FORMAT_R32G32_SINT, "rg32i", spv::ImageFormatRg32i, 2, 8, Encoding::Int},
    {VK_FORMAT_R16G16_SINT, "rg16i", spv::ImageFormatRg16i, 2, 4, Encoding::Int},
    {VK_FORMAT_R8G8_SINT, "rg8i", spv::ImageFormatRg8i, 2, 2, Encoding::Int},
    {VK_FORMAT_R16_SINT, "r16i", spv::ImageFormatR16i, 1, 2, Encoding::Int},
    {VK_FORMAT_R8_SINT, "r8i", spv::ImageFormatR8i, 1, 1, Encoding::Int},
    {VK_FORMAT_R32G32B32A32_UINT, "rgba32ui", spv::ImageFormatRgba32ui, 4, 16, Encoding::UInt},
    {VK_FORMAT_R16G16B16A16_UINT, "rgba16ui", spv::ImageFormatRgba16ui, 4, 8, Encoding::UInt},
    {VK_FORMAT_R8G8B8A8_UINT, "rgba8ui", spv::ImageFormatRgba8ui, 4, 4, Encoding::UInt},
    {VK_FORMAT_R32_UINT, "r32ui", spv::ImageFormatR32ui, 1, 4, Encoding::UInt},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32, "rgb10a2ui", spv::ImageFormatRgb10a2ui, 4, 4, Encoding::PackedUInt},
    {VK_FORMAT_R32G32_UINT, "rg32ui", spv::ImageFormatRg32ui, 2, 8, Encoding::UInt},
    {VK_FORMAT_R16G16_UINT, "rg16ui", spv::ImageFormatRg16ui, 2, 4, Encoding::UInt},
    {VK_FORMAT_R8G8_UINT, "rg8ui", spv::ImageFormatRg8ui, 2, 2, Encoding::UInt},
    {VK_FORMAT_R16_UINT, "r16ui", spv::ImageFormatR16ui, 1, 2, Encoding::UInt},
    {VK_FORMAT_R8_UINT, "r8ui", spv::ImageFormatR8ui, 1, 1, Encoding::UInt},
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

double fromHalf(uint32_t bits) {
    const int exponent = static_cast<int>(bits >> 10) & 31;
    const uint32_t fraction = bits & 1023;
    double magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint32_t toHalf(double value) {
    if (std::isnan(value)) return 0x7E00;
    const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
    const double magnitude = std::min(std::abs(value), 65536.0);
    const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
    // The significand's leading one adds the last step of the exponent's bias.
    return sign | static_cast<uint32_t>(((exponent + 14) << 10) + std::lrint(std::ldexp(magnitude, 10 - exponent)));
}

}  // namespace

Scalar Format::scalar() const {
    if (encoding == Encoding::Int) return Scalar::Int;
    return encoding == Encoding::UInt || encoding == Encoding::PackedUInt ? Scalar::UInt : Scalar::Float;
}

double Format::decode(const std::byte* texel, uint32_t channel) const {
    const uint32_t size = texelSize / channels;
    uint32_t bits = 0;
    std::memcpy(&bits, texel + channel * size, size);
    const double range = std::ldexp(1, static_cast<int>(8 * size));
    const double withSign = bits < range / 2 ? bits : bits - range;
    switch (encoding) {
        case Encoding::Float: return size == 2 ? fromHalf(bits) : std::bit_cast<float>(bits);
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
            bits = size == 2 ? toHalf(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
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
    Encoding encoding = scalar == Scalar::Int ? Encoding::Int : Encoding::Float;
    if (scalar == Scalar::UInt || scalar == Scalar::Bool) encoding = Encoding::UInt;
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
