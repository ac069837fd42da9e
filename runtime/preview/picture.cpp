// The public functions on pictures of eight bits a channel.
#include <spvmix/preview.h>

#include <algorithm>
#include <array>

#include "runtime/failure.h"
#include "runtime/preview/image_file.h"
#include "support/ascii.h"
#include "support/os/paths.h"

namespace spvmix {
namespace {

/// The name in lower case, with a space before and after each of its words: "AOMap2" is " ao map ".
std::string spacedWords(std::string_view name) {
    const auto isUpper = [&](size_t i) { return name[i] >= 'A' && name[i] <= 'Z'; };
    const auto isLower = [&](size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    std::string words = " ";
    for (size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && isUpper(i) && (isLower(i - 1) || isLower(i + 1))) words += ' ';
        words += isUpper(i) || isLower(i) ? lowerCase(name[i]) : ' ';
    }
    return words + ' ';
}

}  // namespace

Result<Picture> readPng(const std::filesystem::path& path) {
    return runtime::attemptResult([&] { return runtime::toPicture(runtime::readImage(pathText(path))); });
}

std::string toPng(const Picture& picture) {
    const auto encode = [&] { return encodeImage(runtime::Image(picture), runtime::ImageFileFormat::Png); };
    return runtime::attemptResult(encode).value.value_or("");
}

Result<Picture> toPicture(const Device& device, const Texture& texture) {
    return runtime::attemptResult([&] {
        const TextureDescription& description = texture.description();
        const bool isRgba =
            description.format == VK_FORMAT_R8G8B8A8_UNORM || description.format == VK_FORMAT_R8G8B8A8_SRGB;
        if (!isRgba || description.size.depth * description.layers != 1) {
            runtime::fail(runtime::codes::kInvalidResource,
                          "only a flat RGBA texture of eight bits a channel is a picture");
        }
        const std::vector<std::byte> texels = runtime::require(texture.read(device));
        const auto* first = reinterpret_cast<const uint8_t*>(texels.data());
        return Picture{description.size.width, description.size.height, {first, first + texels.size()}};
    });
}

Mips mipsFor(std::string_view key) {
    constexpr auto kColourWords = std::to_array<std::string_view>({"albedo", "colo", "diffuse", "emissi"});
    constexpr auto kDataWords = std::to_array<std::string_view>(
        {"bump",  "displace", "gloss",      "height",    "mask",     "metal", "normal", "occlusion", "rough", "depth",
         "noise", "opacity",  "smoothness", "thickness", "velocity", " ao ",  " data ", " flow ",    " lut ", " orm "});
    // The shader's name says nothing of the texture: 'Metal.Map' is a colour.
    const std::string name = spacedWords(key.substr(key.find('.') + 1));
    const auto isInName = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    const bool isData = std::ranges::any_of(kDataWords, isInName) && std::ranges::none_of(kColourWords, isInName);
    return isData ? Mips::Linear : Mips::Srgb;
}

Result<Texture> toTexture(const Device& device, const Picture& picture, Mips mips) {
    return runtime::attemptResult(
        [&] { return runtime::makeTexture(device, {runtime::Image(picture)}, {.mips = mips}); });
}

}  // namespace spvmix
