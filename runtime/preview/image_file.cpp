// stb decodes. It trusts a header's size, reads zeros past the end of a file, and inflates without limit, so those
// three are checked here first.
#include "runtime/preview/image_file.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cstring>

#include "runtime/failure.h"
#include "support/os/files.h"

namespace spvmix::runtime {
namespace {

constexpr int kLargestImageSide = 16384;
constexpr size_t kLargestImageBytes = size_t{1} << 30;
constexpr int kJpegQuality = 95;

[[noreturn]] void refuseImage(const std::string& path, std::string_view reason) {
    fail(codes::kImageFile, "'{}' {}; pictures can be PNG, JPEG, TGA or HDR", path, reason);
}

// stb reads more formats, but only these readers are trusted with a user's file. TGA has no signature.
std::optional<ImageFileFormat> formatOfContent(std::string_view bytes, const std::string& path) {
    constexpr std::string_view kTgaTypes = "\x01\x02\x03\x09\x0A\x0B";
    if (bytes.starts_with("\x89PNG")) return ImageFileFormat::Png;
    if (bytes.starts_with("\xFF\xD8\xFF")) return ImageFileFormat::Jpeg;
    if (bytes.starts_with("#?RADIANCE\n") || bytes.starts_with("#?RGBE\n")) return ImageFileFormat::Hdr;
    const bool isTga = hasExtension(path, ".tga") && bytes.size() > 18 && (bytes[1] == 0 || bytes[1] == 1) &&
                       kTgaTypes.find(bytes[2]) != std::string_view::npos;
    return isTga ? std::optional(ImageFileFormat::Tga) : std::nullopt;
}

// The most pixels that a file of this length can hold, at the best compression that its format allows.
uint64_t mostPixels(std::string_view bytes, ImageFileFormat format) {
    const uint64_t size = bytes.size();
    switch (format) {
        case ImageFileFormat::Png: return size * 1032 * 8;
        case ImageFileFormat::Jpeg: return size * 64 * 8;
        case ImageFileFormat::Hdr: return size * 16;
        default: {
            const uint64_t pixelBytes = std::max(1, (static_cast<uint8_t>(bytes[16]) + 7) / 8);
            const bool isCompressed = (bytes[2] & 8) != 0;
            return isCompressed ? size * 128 / (pixelBytes + 1) : (size - 18) / pixelBytes;
        }
    }
}

// Whether a PNG's data inflates to no more than its pixels can need. Short data cannot grow far, and is let through.
bool inflatesWithinSize(std::string_view bytes, size_t pixelBytes, size_t rows) {
    constexpr size_t kHarmless = 64 << 10, kSignature = 8, kChunkOverhead = 12;
    if (bytes.size() < kHarmless) return true;
    std::string data;
    for (size_t at = kSignature; at + kChunkOverhead <= bytes.size();) {
        size_t length = 0;
        for (const char byte : bytes.substr(at, 4)) length = length << 8 | static_cast<uint8_t>(byte);
        if (length > bytes.size() - at - kChunkOverhead) return false;
        const std::string_view type = bytes.substr(at + 4, 4);
        if (type == "IEND") break;
        if (type == "IDAT") data += bytes.substr(at + 8, length);
        at += length + kChunkOverhead;
    }
    // Each row of each interlaced pass has one more byte.
    const size_t room = pixelBytes + 4 * rows + kHarmless;
    const auto inflated = std::make_unique_for_overwrite<char[]>(room);
    return stbi_zlib_decode_buffer(inflated.get(), static_cast<int>(room), data.data(),
                                   static_cast<int>(data.size())) >= 0;
}

/// Feeds stb, and notes whether it asks for more than the file has.
struct ImageSource {
    std::string_view rest;
    bool padsWithOnes = false;  // The HDR reader would take zeros for empty runs, and never end.
    bool isOverrun = false;

    static int read(void* context, char* data, int size) {
        ImageSource& source = *static_cast<ImageSource*>(context);
        if (source.rest.empty() && size > 0) {
            source.isOverrun = true;
            if (!source.padsWithOnes) return 0;
            std::fill_n(data, size, '\1');
            return size;
        }
        const size_t count = source.rest.copy(data, static_cast<size_t>(size));
        source.rest.remove_prefix(count);
        return static_cast<int>(count);
    }
    static void skip(void* context, int count) {
        std::string_view& rest = static_cast<ImageSource*>(context)->rest;
        rest.remove_prefix(std::min(static_cast<size_t>(count), rest.size()));
    }
    static int isAtEnd(void* context) { return static_cast<ImageSource*>(context)->rest.empty(); }
};

void* decodeTexels(ImageSource& source, Depth depth) {
    const stbi_io_callbacks callbacks{ImageSource::read, ImageSource::skip, ImageSource::isAtEnd};
    int width = 0, height = 0, channels = 0;
    if (depth == Depth::Float)
        return stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, &channels, Image::kChannels);
    if (depth == Depth::Short)
        return stbi_load_16_from_callbacks(&callbacks, &source, &width, &height, &channels, Image::kChannels);
    return stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, Image::kChannels);
}

}  // namespace

std::optional<ImageFileFormat> imageFormatOf(std::string_view path) {
    if (hasExtension(path, ".png")) return ImageFileFormat::Png;
    if (hasExtension(path, ".jpg") || hasExtension(path, ".jpeg")) return ImageFileFormat::Jpeg;
    if (hasExtension(path, ".tga")) return ImageFileFormat::Tga;
    if (hasExtension(path, ".hdr")) return ImageFileFormat::Hdr;
    return std::nullopt;
}

Image readImage(const std::string& path) {
    std::string bytes;
    if (const std::error_code error = readFile(path, kLargestImageBytes, bytes))
        refuseImage(path, "cannot be read: " + error.message());
    const std::optional<ImageFileFormat> format = formatOfContent(bytes, path);
    if (!format) refuseImage(path, "is in no format that can be read");

    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0, height = 0, channels = 0;
    if (!stbi_info_from_memory(data, size, &width, &height, &channels) || width <= 0 || height <= 0)
        refuseImage(path, "is damaged, or far too large");
    const Depth depth = format == ImageFileFormat::Hdr           ? Depth::Float
                        : stbi_is_16_bit_from_memory(data, size) ? Depth::Short
                                                                 : Depth::Byte;
    const uint64_t pixels = static_cast<uint64_t>(width) * static_cast<uint64_t>(height);
    const uint64_t channelBytes = uint64_t{1} << static_cast<int>(depth);
    if (std::max(width, height) > kLargestImageSide || pixels * channelBytes * Image::kChannels > kLargestImageBytes) {
        fail(codes::kImageFile, "'{}' has {}x{} pixels, but a picture can have sides of {} and take 1 GiB", path, width,
             height, kLargestImageSide);
    }
    if (pixels > mostPixels(bytes, *format)) refuseImage(path, "is cut short");
    if (format == ImageFileFormat::Png && !inflatesWithinSize(bytes, pixels * channelBytes * Image::kChannels, height))
        refuseImage(path, "is damaged");

    ImageSource source{bytes, format == ImageFileFormat::Hdr};
    const std::unique_ptr<void, void (*)(void*)> texels(decodeTexels(source, depth), stbi_image_free);
    if (source.isOverrun) refuseImage(path, "is cut short");
    if (!texels) refuseImage(path, "is damaged");
    Image image(static_cast<uint32_t>(width), static_cast<uint32_t>(height), depth);
    std::memcpy(image.texels.data(), texels.get(), image.texels.size());
    return image;
}

std::string encodeImage(Image image, ImageFileFormat format) {
    image = withDepth(std::move(image), format == ImageFileFormat::Hdr ? Depth::Float : Depth::Byte);
    std::string bytes;
    const auto append = [](void* context, void* data, int size) {
        static_cast<std::string*>(context)->append(static_cast<const char*>(data), static_cast<size_t>(size));
    };
    const auto width = static_cast<int>(image.width), height = static_cast<int>(image.height);
    const void* texels = image.texels.data();
    switch (format) {
        case ImageFileFormat::Png:
            stbi_write_png_to_func(append, &bytes, width, height, Image::kChannels, texels, 0);
            break;
        case ImageFileFormat::Jpeg:
            stbi_write_jpg_to_func(append, &bytes, width, height, Image::kChannels, texels, kJpegQuality);
            break;
        case ImageFileFormat::Tga:
            stbi_write_tga_to_func(append, &bytes, width, height, Image::kChannels, texels);
            break;
        case ImageFileFormat::Hdr:
            // The format has no sign, no infinity and no NaN.
            for (size_t i = 0; i < image.count(); ++i) {
                Float4 colour = image.at(i);
                for (float& value : colour) value = value > 0 ? std::min(value, 1e38F) : 0;
                image.put(i, colour);
            }
            stbi_write_hdr_to_func(append, &bytes, width, height, Image::kChannels, static_cast<const float*>(texels));
            break;
    }
    return bytes;
}

}  // namespace spvmix::runtime
