// Reads and writes PNG, JPEG, TGA and Radiance HDR files.
#pragma once

#include "runtime/preview/image.h"

namespace spvmix::runtime {

enum class ImageFileFormat : uint8_t { Png, Jpeg, Tga, Hdr };

/// The format that the path's extension stands for.
std::optional<ImageFileFormat> imageFormatOf(std::string_view path);

/// The content decides the format. A file that is damaged, cut short or too large is refused.
Image readImage(const std::string& path);
/// The bytes of a file. JPEG and HDR have no alpha.
std::string encodeImage(Image image, ImageFileFormat format);

}  // namespace spvmix::runtime
