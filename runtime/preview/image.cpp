#include "runtime/preview/image.h"

#include <stb_image_resize.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "ir/types/half.h"
#include "runtime/vulkan/texture.h"

namespace spvmix::runtime {
namespace {

constexpr float kLargestHalf = 65504;

template <class T>
T quantise(float value, float largest) {
    // A NaN fails the comparison, and is black as it is in a render target.
    return static_cast<T>(value > 0 ? std::lround(std::min(value, 1.0F) * largest) : 0);
}

Image halve(const Image& image, Mips mips) {
    constexpr int kAlphaChannel = 3;
    constexpr std::array kTypes{STBIR_TYPE_UINT8, STBIR_TYPE_UINT16, STBIR_TYPE_FLOAT};
    Image half(std::max(image.width / 2, 1U), std::max(image.height / 2, 1U), image.depth);
    const bool isFloat = image.depth == Depth::Float;
    // The default filter has negative lobes, which would ring around a bright light.
    const stbir_filter filter = isFloat ? STBIR_FILTER_BOX : STBIR_FILTER_DEFAULT;
    // Alpha is never encoded. It may be a mask of any kind, so the flag keeps it from weighting the colours.
    const int isDone = stbir_resize(
        image.texels.data(), static_cast<int>(image.width), static_cast<int>(image.height), 0, half.texels.data(),
        static_cast<int>(half.width), static_cast<int>(half.height), 0, kTypes[static_cast<size_t>(image.depth)],
        Image::kChannels, kAlphaChannel, STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_CLAMP, STBIR_EDGE_CLAMP, filter,
        filter, mips == Mips::Srgb && !isFloat ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr);
    if (!isDone) fail(codes::kInvalidResource, "there is no memory for the picture's mips");
    return half;
}

// Floats are stored with 16 bits, as every device can filter those.
void appendTexels(const Image& image, std::vector<std::byte>& texels) {
    if (image.depth != Depth::Float) {
        texels.insert(texels.end(), image.texels.begin(), image.texels.end());
        return;
    }
    size_t offset = texels.size();
    texels.resize(offset + image.texels.size() / 2);
    for (size_t i = 0; i < image.count(); ++i) {
        for (const float channel : image.at(i)) {
            const uint16_t bits = ir::floatToHalf(std::clamp(channel, -kLargestHalf, kLargestHalf));
            std::memcpy(&texels[offset], &bits, sizeof bits);
            offset += sizeof bits;
        }
    }
}

Image toLight(const Image& encoded) {
    Image light(encoded.width, encoded.height, Depth::Float);
    for (size_t i = 0; i < light.count(); ++i) light.put(i, decodeSrgb(encoded.at(i)));
    return light;
}

}  // namespace

Image::Image(uint32_t columns, uint32_t rows, Depth channels)
    : width(columns), height(rows), depth(channels), texels(count() * texelSize()) {}

Image::Image(const Picture& picture) : width(picture.width), height(picture.height), depth(Depth::Byte) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(picture.pixels));
    if (bytes.empty() || bytes.size() != count() * kChannels)
        fail(codes::kInvalidResource, "the picture's size and its pixels do not agree");
    texels.assign(bytes.begin(), bytes.end());
}

Float4 Image::at(size_t index) const {
    const std::byte* texel = &texels[index * texelSize()];
    Float4 colour{};
    if (depth == Depth::Float) {
        std::memcpy(colour.data(), texel, sizeof colour);
    } else if (depth == Depth::Short) {
        std::array<uint16_t, kChannels> shorts{};
        std::memcpy(shorts.data(), texel, sizeof shorts);
        for (size_t i = 0; i < kChannels; ++i) colour[i] = static_cast<float>(shorts[i]) / 65535;
    } else {
        for (size_t i = 0; i < kChannels; ++i) colour[i] = static_cast<float>(texel[i]) / 255;
    }
    return colour;
}

void Image::put(size_t index, const Float4& colour) {
    std::byte* texel = &texels[index * texelSize()];
    if (depth == Depth::Float) {
        std::memcpy(texel, colour.data(), sizeof colour);
    } else if (depth == Depth::Short) {
        std::array<uint16_t, kChannels> shorts{};
        for (size_t i = 0; i < kChannels; ++i) shorts[i] = quantise<uint16_t>(colour[i], 65535);
        std::memcpy(texel, shorts.data(), sizeof shorts);
    } else {
        for (size_t i = 0; i < kChannels; ++i) texel[i] = quantise<std::byte>(colour[i], 255);
    }
}

Float4 decodeSrgb(Float4 colour) {
    for (float& value : std::span(colour).first(3))
        value = value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
    return colour;
}

Float4 encodeSrgb(Float4 colour) {
    for (float& value : std::span(colour).first(3))
        value = value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
    return colour;
}

Image withDepth(Image image, Depth depth) {
    if (image.depth == depth) return image;
    Image converted(image.width, image.height, depth);
    for (size_t i = 0; i < image.count(); ++i) converted.put(i, image.at(i));
    return converted;
}

Picture toPicture(Image image) {
    image = withDepth(std::move(image), Depth::Byte);
    const auto* first = reinterpret_cast<const uint8_t*>(image.texels.data());
    return {image.width, image.height, {first, first + image.texels.size()}};
}

Texture makeTexture(const Device& device, std::vector<Image> layers, const TextureForm& form) {
    const uint32_t width = layers.at(0).width, height = layers[0].height;
    Depth depth = Depth::Byte;
    for (const Image& layer : layers) {
        if (layer.width != width || layer.height != height) {
            fail(codes::kImageFile, "the pictures of one texture must have one size, but are {}x{} and {}x{}", width,
                 height, layer.width, layer.height);
        }
        depth = std::max(depth, layer.depth);
    }
    // Only formats of eight bits can be decoded by the device.
    if (form.decodesSrgb && depth == Depth::Short) depth = Depth::Float;
    for (Image& layer : layers) {
        const bool decodes = form.decodesSrgb && depth == Depth::Float && layer.depth != Depth::Float;
        layer = decodes ? toLight(layer) : withDepth(std::move(layer), depth);
    }

    const std::array formats{form.decodesSrgb ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                             VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT};
    const bool isVolume = form.shape == TextureShape::Volume;
    TextureDescription description{.format = formats[static_cast<size_t>(depth)],
                                   .size = {width, height, isVolume ? countOf(layers) : 1},
                                   .shape = form.shape,
                                   .isLayered = form.isLayered,
                                   .layers = isVolume ? 1 : countOf(layers)};
    if (form.mips != Mips::None && !isVolume) description.mips = std::bit_width(std::max(width, height));
    std::vector<std::byte> texels;
    texels.reserve(texelCount(description, description.mips) * (depth == Depth::Byte ? 4 : 8));
    for (uint32_t mip = 0; mip < description.mips; ++mip) {
        for (Image& layer : layers) {
            if (mip > 0) layer = halve(layer, form.mips);
            appendTexels(layer, texels);
        }
    }
    return require(Texture::create(device, description, texels));
}

}  // namespace spvmix::runtime
