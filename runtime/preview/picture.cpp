// PNG files, through stb, and textures from them.
#include <spvmix/preview.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "runtime/vulkan/texture.h"
#include "support/ascii.h"
#include "support/os/files.h"

namespace spvmix {
namespace {

using namespace runtime;

constexpr int kChannels = 4;
constexpr int kAlphaChannel = 3;
constexpr int kLargestSide = 16384;

// stb reads many formats, some with no signature at all; only its PNG reader is trusted with a user's file.
bool startsLikePng(std::FILE* file) {
    std::array<char, 4> signature{};
    const size_t count = std::fread(signature.data(), 1, signature.size(), file);
    std::rewind(file);
    return std::string_view(signature.data(), count) == "\x89PNG";
}

Picture decode(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(openFile(path, "rb"), std::fclose);
    if (!file) fail(codes::kImageFile, "cannot open '{}': {}", path, std::generic_category().message(errno));
    int width = 0, height = 0, channels = 0;
    if (!startsLikePng(file.get()) || !stbi_info_from_file(file.get(), &width, &height, &channels)) {
        fail(codes::kImageFile, "'{}' is not a PNG file", path);
    }
    if (std::max(width, height) > kLargestSide) {
        fail(codes::kImageFile, "'{}' has a side of over {} pixels", path, kLargestSide);
    }
    const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
        stbi_load_from_file(file.get(), &width, &height, &channels, kChannels), stbi_image_free);
    if (!pixels) fail(codes::kImageFile, "'{}' is damaged", path);
    return {static_cast<uint32_t>(width),
            static_cast<uint32_t>(height),
            {pixels.get(), pixels.get() + size_t{kChannels} * width * height}};
}

bool isWhole(const Picture& picture) {
    return !picture.pixels.empty() && picture.pixels.size() == size_t{kChannels} * picture.width * picture.height;
}

}  // namespace

Result<Picture> readPng(const std::filesystem::path& path) {
    return attemptResult([&] { return decode(pathText(path)); });
}

std::string toPng(const Picture& picture) {
    std::string bytes;
    if (!isWhole(picture)) return bytes;
    const auto append = [](void* context, void* data, int size) {
        static_cast<std::string*>(context)->append(static_cast<const char*>(data), static_cast<size_t>(size));
    };
    stbi_write_png_to_func(append, &bytes, static_cast<int>(picture.width), static_cast<int>(picture.height), kChannels,
                           picture.pixels.data(), 0);
    return bytes;
}

Result<Picture> toPicture(const Device& device, const Texture& texture) {
    return attemptResult([&] {
        const TextureDescription& description = texture.description();
        const bool isRgba =
            description.format == VK_FORMAT_R8G8B8A8_UNORM || description.format == VK_FORMAT_R8G8B8A8_SRGB;
        if (!isRgba || description.size.depth * description.layers != 1) {
            fail(codes::kInvalidResource, "only a flat RGBA texture of eight bits a channel is a picture");
        }
        const std::vector<std::byte> texels = require(texture.read(device));
        const auto* first = reinterpret_cast<const uint8_t*>(texels.data());
        return Picture{description.size.width, description.size.height, {first, first + texels.size()}};
    });
}

Mips mipsFor(std::string_view key) {
    constexpr std::array<std::string_view, 9> kDataWords{"bump",  "displace", "gloss",     "height", "mask",
                                                         "metal", "normal",   "occlusion", "rough"};
    // The shader's name says nothing of the texture: 'Metal.AlbedoMap' is a colour.
    std::string name(key.substr(key.find('.') + 1));
    for (char& letter : name) letter = lowerCase(letter);
    const auto isInName = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    return std::any_of(kDataWords.begin(), kDataWords.end(), isInName) ? Mips::Linear : Mips::Srgb;
}

Result<Texture> toTexture(const Device& device, const Picture& picture, Mips mips) {
    return attemptResult([&] {
        if (!isWhole(picture)) fail(codes::kInvalidResource, "the picture's size and its pixels do not agree");
        TextureDescription description{.size = {picture.width, picture.height, 1}};
        if (mips != Mips::None) description.mips = std::bit_width(std::max(picture.width, picture.height));
        std::vector<uint8_t> texels = picture.pixels;
        texels.resize(texelCount(description, description.mips) * kChannels);
        for (uint32_t mip = 1; mip < description.mips; ++mip) {
            const VkExtent3D from = sizeOfMip(description, mip - 1), to = sizeOfMip(description, mip);
            // Alpha is never encoded. It may be a mask of any kind, so the flag keeps it from weighting the colours.
            const int isDone = stbir_resize_uint8_generic(
                &texels[texelCount(description, mip - 1) * kChannels], static_cast<int>(from.width),
                static_cast<int>(from.height), 0, &texels[texelCount(description, mip) * kChannels],
                static_cast<int>(to.width), static_cast<int>(to.height), 0, kChannels, kAlphaChannel,
                STBIR_FLAG_ALPHA_PREMULTIPLIED, STBIR_EDGE_CLAMP, STBIR_FILTER_DEFAULT,
                mips == Mips::Srgb ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR, nullptr);
            if (!isDone) fail(codes::kInvalidResource, "there is no memory for the picture's mips");
        }
        return require(Texture::create(device, description, std::as_bytes(std::span(texels))));
    });
}

}  // namespace spvmix
