// Images in memory, at the depth of their files, and the textures made of them.
#pragma once

#include <spvmix/preview.h>

namespace spvmix::runtime {

/// What one channel holds: 8 or 16 bits over their largest value, or a 32-bit float.
enum class Depth : uint8_t { Byte, Short, Float };

struct Image {
    static constexpr size_t kChannels = 4;

    Image(uint32_t columns, uint32_t rows, Depth channels);
    explicit Image(const Picture& picture);

    size_t texelSize() const { return kChannels << static_cast<size_t>(depth); }
    size_t count() const { return size_t{width} * height; }
    Float4 at(size_t index) const;
    /// Clamps and rounds for a depth that has no floats.
    void put(size_t index, const Float4& colour);

    uint32_t width;
    uint32_t height;
    Depth depth;
    std::vector<std::byte> texels;  ///< RGBA, row by row from the top.
};

/// These two leave alpha as it is.
Float4 decodeSrgb(Float4 colour);
Float4 encodeSrgb(Float4 colour);

Image withDepth(Image image, Depth depth);
Picture toPicture(Image image);

/// What a shader expects of a texture, and what its texels mean.
struct TextureForm {
    TextureShape shape = TextureShape::Plane;
    bool isLayered = false;
    Mips mips = Mips::Srgb;
    bool decodesSrgb = false;  ///< Floats are light already, and are never decoded.
};

/// The layers are the slices of a volume, or six for each cube. They must have one size.
Texture makeTexture(const Device& device, std::vector<Image> layers, const TextureForm& form);

}  // namespace spvmix::runtime
