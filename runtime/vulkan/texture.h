// Images. Making one never touches the queue: the next frame records its upload.
#pragma once

#include "runtime/vulkan/buffer.h"

namespace spvmix::runtime {

struct TextureProgramState;

struct TextureObject {
    std::shared_ptr<const TextureObject> owner;  ///< Set if this is a second view, of that one's image.
    Allocation memory;
    Owned<VkImage> image;
    Owned<VkImageView> ownedView;

    TextureDescription description;
    VkImageView view = VK_NULL_HANDLE;
    VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
    mutable std::atomic<bool> awaitsUpload = false;

    /// A texture program's texture has no image. It stands for `current`, which a resize replaces.
    std::shared_ptr<const TextureObject> current;
    std::weak_ptr<TextureProgramState> program;
    uint64_t revision = 0;
};

using TextureRef = std::shared_ptr<const TextureObject>;

struct Upload {
    std::weak_ptr<const TextureObject> texture;
    BufferRef staging;  ///< Null if the texture is cleared instead.
    VkClearValue clear{};
};

TextureRef createTexture(DeviceState& device, const TextureDescription& description, std::span<const std::byte> texels,
                         VkComponentMapping swizzle = {}, VkImageCreateFlags flags = 0);

/// Makes another view of the first `mips` levels. Another format needs an image with a mutable one.
TextureRef createView(const GpuRef& gpu, const TextureRef& texture, VkFormat format, uint32_t mips);

void recordUpload(const Gpu& gpu, VkCommandBuffer commands, const TextureObject& texture, const Upload& upload);

/// The smallest texture that a resource can take.
TextureDescription describeFor(const Resource& resource, VkFormat format);

VkExtent3D sizeOfMip(const TextureDescription& description, uint32_t mip);
/// Counts the texels in the first `mips` levels, with all their layers.
size_t texelCount(const TextureDescription& description, uint32_t mips);

/// Changes an image's layout, after everything before and before everything after.
void changeLayout(const Gpu& gpu, VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from,
                  VkImageLayout to, std::optional<uint32_t> onlyMip = std::nullopt);

/// Waits for the queue, and returns the first mip's colour, depth or stencil.
std::vector<std::byte> readAspect(const Device& device, const TextureObject& texture, VkImageAspectFlags aspect,
                                  uint32_t texelSize);

}  // namespace spvmix::runtime
