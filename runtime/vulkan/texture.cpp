// Making, filling and reading images.
#include "runtime/vulkan/texture.h"

#include <algorithm>
#include <bit>

#include "runtime/vulkan/device_state.h"
#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

const Format& knownFormat(VkFormat format) {
    const Format* found = findFormat(format);
    if (!found) fail(codes::kInvalidResource, "texels of VkFormat {} cannot be copied", static_cast<int>(format));
    return *found;
}

VkImageViewType viewTypeOf(const TextureDescription& texture) {
    switch (texture.shape) {
        case TextureShape::Line: return texture.isLayered ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
        case TextureShape::Volume: return VK_IMAGE_VIEW_TYPE_3D;
        case TextureShape::Cube: return texture.isLayered ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
        default: return texture.isLayered ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

void checkShape(const TextureDescription& texture) {
    const auto [width, height, depth] = texture.size;
    const bool isCube = texture.shape == TextureShape::Cube;
    const uint32_t faces = isCube ? 6 : 1;
    const bool sizeFits = std::min({width, height, depth}) > 0 && (!isCube || width == height) &&
                          (height == 1 || texture.shape != TextureShape::Line) &&
                          (depth == 1 || texture.shape == TextureShape::Volume);
    if (!sizeFits) fail(codes::kInvalidResource, "a texture of this shape cannot be {}x{}x{}", width, height, depth);
    if (texture.isLayered ? texture.layers == 0 || texture.layers % faces != 0 : texture.layers != faces) {
        fail(codes::kInvalidResource, "a texture of this shape cannot have {} layers", texture.layers);
    }
    const uint32_t mostMips = texture.samples > 1 ? 1 : std::bit_width(std::max({width, height, depth}));
    if (texture.mips == 0 || texture.mips > mostMips) {
        fail(codes::kInvalidResource, "this texture cannot have {} mips, only 1 to {}", texture.mips, mostMips);
    }
}

void checkTextureFeatures(const Gpu& gpu, const TextureDescription& texture) {
    if (texture.shape == TextureShape::Cube && texture.isLayered) gpu.need("imageCubeArray", "an array of cubes");
    if (texture.samples == 1) return;
    if (texture.layers > 1) gpu.needInFull("multisampleArrayImage", "a multisampled array");
    if ((texture.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0)
        gpu.need("shaderStorageImageMultisample", "a writable multisampled texture");
}

void checkSupport(const Gpu& gpu, const VkImageCreateInfo& info) {
    VkImageFormatProperties most{};
    const VkResult result = gpu.vkGetPhysicalDeviceImageFormatProperties(
        gpu.physicalDevice, info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
    if (result != VK_SUCCESS || (most.sampleCounts & info.samples) == 0) {
        fail(codes::kDeviceLimit, "the device has no such texture of VkFormat {}", static_cast<int>(info.format));
    }
    if (info.extent.width > most.maxExtent.width || info.extent.height > most.maxExtent.height ||
        info.extent.depth > most.maxExtent.depth || info.arrayLayers > most.maxArrayLayers) {
        fail(codes::kDeviceLimit, "the device's textures of this kind are at most {}x{}x{} with {} layers",
             most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth, most.maxArrayLayers);
    }
}

Owned<VkImage> createImage(const GpuRef& gpu, const TextureDescription& texture, VkImageCreateFlags flags) {
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .flags = flags,
                           .imageType = VK_IMAGE_TYPE_2D,
                           .format = texture.format,
                           .extent = texture.size,
                           .mipLevels = texture.mips,
                           .arrayLayers = texture.layers,
                           .samples = texture.samples,
                           .usage = texture.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (texture.shape == TextureShape::Line) info.imageType = VK_IMAGE_TYPE_1D;
    if (texture.shape == TextureShape::Volume) info.imageType = VK_IMAGE_TYPE_3D;
    if (texture.shape == TextureShape::Cube) info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    checkShape(texture);
    checkTextureFeatures(*gpu, texture);
    checkSupport(*gpu, info);
    return make(gpu, gpu->vkCreateImage, gpu->vkDestroyImage, info, "create a texture");
}

VkImageSubresourceRange everything(VkFormat format) {
    return {aspectsOf(format), 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

Owned<VkImageView> makeView(const GpuRef& gpu, VkImage image, const TextureDescription& texture,
                            VkComponentMapping swizzle) {
    VkImageSubresourceRange range = everything(texture.format);
    range.levelCount = texture.mips;
    // Shaders see one aspect only, and an attachment has them all whatever its view says.
    if ((texture.usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0 && (range.aspectMask & VK_IMAGE_ASPECT_DEPTH_BIT) != 0)
        range.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT;
    return make(gpu, gpu->vkCreateImageView, gpu->vkDestroyImageView,
                {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, viewTypeOf(texture), texture.format,
                 swizzle, range},
                "create a texture's view");
}

const TextureObject& ownerOfImage(const TextureObject& texture) {
    const TextureObject& shown = texture.current ? *texture.current : texture;
    return shown.owner ? *shown.owner : shown;
}

VkClearValue clearValueOf(const Format& format, const std::byte* texel) {
    VkClearValue clear{};
    for (uint32_t i = 0; i < format.channels; ++i) {
        const double value = format.decode(texel, i);
        if (format.scalar() == Scalar::Float) {
            clear.color.float32[i] = static_cast<float>(value);  // The first is also where the depth lies.
        } else {
            clear.color.uint32[i] = static_cast<uint32_t>(static_cast<int64_t>(value));
        }
    }
    return clear;
}

/// Where a mip starts in the staging buffer. Vulkan copies depth only from multiples of four bytes.
size_t stagingOffset(const TextureDescription& texture, uint32_t mip) {
    const size_t texelSize = knownFormat(texture.format).texelSize;
    size_t offset = 0;
    for (uint32_t before = 0; before < mip; ++before) {
        offset += (texelCount(texture, before + 1) - texelCount(texture, before)) * texelSize;
        offset = (offset + 3) / 4 * 4;
    }
    return offset;
}

Upload planUpload(DeviceState& device, const TextureDescription& texture, std::span<const std::byte> texels) {
    if (texels.empty()) return {};
    const Format& format = knownFormat(texture.format);
    const size_t size = texelCount(texture, texture.mips) * format.texelSize;
    if (texture.samples > 1) {
        if (texels.size() != format.texelSize) fail(codes::kInvalidResource, "a multisampled texture takes one texel");
        return {.clear = clearValueOf(format, texels.data())};
    }
    if (texels.size() != size && texels.size() != format.texelSize) {
        fail(codes::kInvalidResource, "the texture has {} bytes, but {} were given", size, texels.size());
    }
    BufferRef staging = createBuffer(device.gpu, stagingOffset(texture, texture.mips));
    for (uint32_t mip = 0; mip < texture.mips; ++mip) {
        const size_t start = texelCount(texture, mip) * format.texelSize;
        const size_t mipSize = texelCount(texture, mip + 1) * format.texelSize - start;
        const std::span<const std::byte> source = texels.size() == size ? texels.subspan(start, mipSize) : texels;
        std::byte* const destination = &staging->bytes[stagingOffset(texture, mip)];
        for (size_t offset = 0; offset < mipSize; offset += source.size())
            std::copy(source.begin(), source.end(), destination + offset);
    }
    return {.staging = std::move(staging)};
}

VkBufferImageCopy regionOfMip(const TextureDescription& texture, uint32_t mip) {
    return {.bufferOffset = stagingOffset(texture, mip),
            .imageSubresource = {aspectsOf(texture.format), mip, 0, texture.layers},
            .imageExtent = sizeOfMip(texture, mip)};
}

}  // namespace

TextureRef createTexture(DeviceState& device, const TextureDescription& description, std::span<const std::byte> texels,
                         VkComponentMapping swizzle, VkImageCreateFlags flags) {
    const GpuRef& gpu = device.gpu;
    auto texture = std::make_shared<TextureObject>();
    texture->description = description;
    texture->image = createImage(gpu, description, flags);
    VkMemoryRequirements needs;
    gpu->vkGetImageMemoryRequirements(gpu->device, texture->image, &needs);
    texture->memory = Allocation(gpu, {needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, VK_NULL_HANDLE, texture->image});
    check(gpu->vkBindImageMemory(gpu->device, texture->image, texture->memory->memory, texture->memory->offset),
          "bind a texture's memory");
    texture->ownedView = makeView(gpu, texture->image, description, swizzle);
    texture->view = texture->ownedView;
    if (description.usage == VK_IMAGE_USAGE_SAMPLED_BIT) texture->layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;

    Upload upload = planUpload(device, description, texels);
    upload.texture = texture;
    texture->awaitsUpload = true;
    const std::lock_guard lock(device.uploadMutex);
    device.uploads.push_back(std::move(upload));
    return texture;
}

TextureRef createView(const GpuRef& gpu, const TextureRef& texture, VkFormat format, uint32_t mips) {
    auto view = std::make_shared<TextureObject>();
    view->owner = texture;
    view->description = texture->description;
    view->description.format = format;
    view->description.mips = mips;
    view->layout = texture->layout;
    view->ownedView = makeView(gpu, texture->image, view->description, {});
    view->view = view->ownedView;
    return view;
}

void recordUpload(const Gpu& gpu, VkCommandBuffer commands, const TextureObject& texture, const Upload& upload) {
    constexpr VkImageLayout kFilling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const TextureDescription& description = texture.description;
    const VkImageSubresourceRange range = everything(description.format);
    changeLayout(gpu, commands, texture.image, description.format, VK_IMAGE_LAYOUT_UNDEFINED, kFilling);
    if (upload.staging) {
        for (uint32_t mip = 0; mip < description.mips; ++mip) {
            const VkBufferImageCopy region = regionOfMip(description, mip);
            gpu.vkCmdCopyBufferToImage(commands, upload.staging->buffer, texture.image, kFilling, 1, &region);
        }
    } else if (range.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT) {
        gpu.vkCmdClearDepthStencilImage(commands, texture.image, kFilling, &upload.clear.depthStencil, 1, &range);
    } else if (!isCompressed(description.format)) {
        gpu.vkCmdClearColorImage(commands, texture.image, kFilling, &upload.clear.color, 1, &range);
    }
    changeLayout(gpu, commands, texture.image, description.format, kFilling, texture.layout);
    texture.awaitsUpload = false;
}

std::vector<std::byte> readAspect(const Device& device, const TextureObject& texture, VkImageAspectFlags aspect,
                                  uint32_t texelSize) {
    const GpuRef& gpu = device.state()->gpu;
    const TextureDescription& description = texture.description;
    const VkBufferImageCopy region{.imageSubresource = {aspect, 0, 0, description.layers},
                                   .imageExtent = description.size};
    const BufferRef copy =
        createBuffer(gpu, texelCount(description, 1) * texelSize, VK_FORMAT_UNDEFINED, 0, /*isReadBack=*/true);
    require(device.submit([&](Frame& frame) {
        constexpr VkImageLayout kReading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
        changeLayout(*gpu, frame.commands(), texture.image, description.format, texture.layout, kReading);
        gpu->vkCmdCopyImageToBuffer(frame.commands(), texture.image, kReading, copy->buffer, 1, &region);
        changeLayout(*gpu, frame.commands(), texture.image, description.format, kReading, texture.layout);
    }));
    return {copy->bytes.begin(), copy->bytes.end()};
}

TextureDescription describeFor(const Resource& resource, VkFormat format) {
    return {.format = format,
            .shape = resource.shape,
            .isLayered = resource.isLayered,
            .layers = resource.shape == TextureShape::Cube ? 6U : 1U,
            .samples = resource.isMultisampled ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
            .usage = resource.kind == ResourceKind::Image             ? VK_IMAGE_USAGE_STORAGE_BIT
                     : resource.kind == ResourceKind::InputAttachment ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                                                      : VK_IMAGE_USAGE_SAMPLED_BIT};
}

VkExtent3D sizeOfMip(const TextureDescription& description, uint32_t mip) {
    const auto shrink = [&](uint32_t size) { return mip < 32 ? std::max(size >> mip, 1U) : 1U; };
    return {shrink(description.size.width), shrink(description.size.height), shrink(description.size.depth)};
}

size_t texelCount(const TextureDescription& description, uint32_t mips) {
    size_t count = 0;
    for (uint32_t mip = 0; mip < mips; ++mip) {
        const VkExtent3D size = sizeOfMip(description, mip);
        count += size_t{size.width} * size.height * size.depth * description.layers;
    }
    return count;
}

void changeLayout(const Gpu& gpu, VkCommandBuffer commands, VkImage image, VkFormat format, VkImageLayout from,
                  VkImageLayout to, std::optional<uint32_t> onlyMip) {
    VkImageSubresourceRange range = everything(format);
    if (onlyMip) {
        range.baseMipLevel = *onlyMip;
        range.levelCount = 1;
    }
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = from,
                                       .newLayout = to,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = range};
    gpu.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                             nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Result<Texture> Texture::create(const Device& device, const TextureDescription& description,
                                std::span<const std::byte> texels) {
    return attemptResult([&] {
        if (isCompressed(description.format))
            fail(codes::kInvalidResource, "a compressed texture cannot be filled here; wrap one of the host's");
        return Texture(createTexture(*device.state(), description, texels));
    });
}

Texture Texture::wrap(VkImageView view, VkImageLayout layout, const TextureDescription& description) {
    auto texture = std::make_shared<TextureObject>();
    texture->description = description;
    texture->view = view;
    texture->layout = layout;
    return Texture(std::move(texture));
}

const TextureDescription& Texture::description() const {
    return state_->description;
}

VkImageView Texture::view() const {
    return state_->view;
}

uint64_t Texture::revision() const {
    return state_->revision;
}

Result<std::vector<std::byte>> Texture::read(const Device& device) const {
    return attemptResult([&] {
        const TextureObject& object = ownerOfImage(*state_);
        if (!object.image || description().samples > 1) {
            fail(codes::kInvalidResource, "the host's textures and multisampled ones cannot be read back");
        }
        const VkFormat format = description().format;
        return readAspect(device, object, aspectsOf(format), knownFormat(format).texelSize);
    });
}

}  // namespace spvmix
