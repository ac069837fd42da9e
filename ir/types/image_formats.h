// The formats that a storage image can declare.
#pragma once

#include <spvmix/reflection.h>

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <string_view>

#include "ir/types/scalar_traits.h"

namespace spvmix::ir {

enum class TexelEncoding : uint8_t { Float, UNorm, SNorm, Int, UInt, Packed, PackedUInt };

/// What a shader reads such a texel as.
constexpr Scalar scalarOf(TexelEncoding encoding) {
    if (encoding == TexelEncoding::Int) return Scalar::Int;
    return encoding == TexelEncoding::UInt || encoding == TexelEncoding::PackedUInt ? Scalar::UInt : Scalar::Float;
}

struct ImageFormat {
    spv::ImageFormat format;
    std::string_view name;  // As `vk::image_format` and reflections have it.
    TexelEncoding encoding;
    uint32_t channels;
    uint32_t texelBytes;
    bool isExtended = false;  // It needs more than every Vulkan or GLSL ES device has.

    constexpr bool has64BitChannels() const { return texelBytes == 8 * channels; }
};

inline constexpr auto kImageFormats = [] {
    using enum TexelEncoding;
    return std::to_array<ImageFormat>({
        {spv::ImageFormatRgba32f, "rgba32f", Float, 4, 16},
        {spv::ImageFormatRgba16f, "rgba16f", Float, 4, 8},
        {spv::ImageFormatR32f, "r32f", Float, 1, 4},
        {spv::ImageFormatRgba8, "rgba8", UNorm, 4, 4},
        {spv::ImageFormatRgba8Snorm, "rgba8snorm", SNorm, 4, 4},
        {spv::ImageFormatRg32f, "rg32f", Float, 2, 8, true},
        {spv::ImageFormatRg16f, "rg16f", Float, 2, 4, true},
        {spv::ImageFormatR11fG11fB10f, "r11g11b10f", Packed, 3, 4, true},
        {spv::ImageFormatR16f, "r16f", Float, 1, 2, true},
        {spv::ImageFormatRgba16, "rgba16", UNorm, 4, 8, true},
        {spv::ImageFormatRgb10A2, "rgb10a2", Packed, 4, 4, true},
        {spv::ImageFormatRg16, "rg16", UNorm, 2, 4, true},
        {spv::ImageFormatRg8, "rg8", UNorm, 2, 2, true},
        {spv::ImageFormatR16, "r16", UNorm, 1, 2, true},
        {spv::ImageFormatR8, "r8", UNorm, 1, 1, true},
        {spv::ImageFormatRgba16Snorm, "rgba16snorm", SNorm, 4, 8, true},
        {spv::ImageFormatRg16Snorm, "rg16snorm", SNorm, 2, 4, true},
        {spv::ImageFormatRg8Snorm, "rg8snorm", SNorm, 2, 2, true},
        {spv::ImageFormatR16Snorm, "r16snorm", SNorm, 1, 2, true},
        {spv::ImageFormatR8Snorm, "r8snorm", SNorm, 1, 1, true},
        {spv::ImageFormatRgba32i, "rgba32i", Int, 4, 16},
        {spv::ImageFormatRgba16i, "rgba16i", Int, 4, 8},
        {spv::ImageFormatRgba8i, "rgba8i", Int, 4, 4},
        {spv::ImageFormatR32i, "r32i", Int, 1, 4},
        {spv::ImageFormatRg32i, "rg32i", Int, 2, 8, true},
        {spv::ImageFormatRg16i, "rg16i", Int, 2, 4, true},
        {spv::ImageFormatRg8i, "rg8i", Int, 2, 2, true},
        {spv::ImageFormatR16i, "r16i", Int, 1, 2, true},
        {spv::ImageFormatR8i, "r8i", Int, 1, 1, true},
        {spv::ImageFormatRgba32ui, "rgba32ui", UInt, 4, 16},
        {spv::ImageFormatRgba16ui, "rgba16ui", UInt, 4, 8},
        {spv::ImageFormatRgba8ui, "rgba8ui", UInt, 4, 4},
        {spv::ImageFormatR32ui, "r32ui", UInt, 1, 4},
        {spv::ImageFormatRgb10a2ui, "rgb10a2ui", PackedUInt, 4, 4, true},
        {spv::ImageFormatRg32ui, "rg32ui", UInt, 2, 8, true},
        {spv::ImageFormatRg16ui, "rg16ui", UInt, 2, 4, true},
        {spv::ImageFormatRg8ui, "rg8ui", UInt, 2, 2, true},
        {spv::ImageFormatR16ui, "r16ui", UInt, 1, 2, true},
        {spv::ImageFormatR8ui, "r8ui", UInt, 1, 1, true},
        {spv::ImageFormatR64ui, "r64ui", UInt, 1, 8},
        {spv::ImageFormatR64i, "r64i", Int, 1, 8},
    });
}();

/// Null for `Unknown`, and for a number that is no format.
constexpr const ImageFormat* findImageFormat(uint32_t format) {
    for (const ImageFormat& entry : kImageFormats) {
        if (static_cast<uint32_t>(entry.format) == format) return &entry;
    }
    return nullptr;
}

constexpr bool isExtendedFormat(uint32_t format) {
    const ImageFormat* entry = findImageFormat(format);
    return entry != nullptr && entry->isExtended;
}

/// How a texel of this scalar is stored if the source does not say.
constexpr TexelEncoding plainEncodingOf(Scalar scalar) {
    if (traitsOf(scalar).isFloat) return TexelEncoding::Float;
    return traitsOf(scalar).isSigned ? TexelEncoding::Int : TexelEncoding::UInt;
}

/// The format that follows from an element type: a channel has 8 bits if it is normalised, and otherwise 32. Three
/// channels become four.
constexpr uint32_t derivedImageFormat(TexelEncoding encoding, uint32_t channels) {
    const uint32_t channelBytes = encoding == TexelEncoding::UNorm || encoding == TexelEncoding::SNorm ? 1 : 4;
    if (channels > 2) channels = 4;
    for (const ImageFormat& entry : kImageFormats) {
        if (entry.encoding == encoding && entry.channels == channels && entry.texelBytes == channels * channelBytes)
            return entry.format;
    }
    return spv::ImageFormatUnknown;
}

}  // namespace spvmix::ir
