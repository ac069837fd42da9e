// Buffers and textures. Parameters and frames keep those that they use, so a handle may be destroyed at any time.
#pragma once

#include <spvmix/c/vulkan/device.h>

/// A buffer of ours, or the host's.
typedef struct spvmix_buffer spvmix_buffer;

/// A buffer in host-visible memory, fit for any use. Only a `Buffer<T>` or `RWBuffer<T>` needs a `texel_format`.
SPVMIX_API spvmix_status spvmix_buffer_create(const spvmix_device* device, const void* bytes, size_t size,
                                              VkFormat texel_format, spvmix_buffer** buffer,
                                              spvmix_diagnostics** diagnostics);

/// Refers to the host's storage or constant buffer, which the host keeps alive.
SPVMIX_API spvmix_status spvmix_buffer_wrap(const VkDescriptorBufferInfo* range, spvmix_buffer** buffer,
                                            spvmix_diagnostics** diagnostics);

/// The same for a texel buffer.
SPVMIX_API spvmix_status spvmix_buffer_wrap_view(VkBufferView view, VkFormat texel_format, spvmix_buffer** buffer,
                                                 spvmix_diagnostics** diagnostics);

/// The same for a top-level acceleration structure.
SPVMIX_API spvmix_status spvmix_buffer_wrap_scene(VkAccelerationStructureKHR structure, spvmix_buffer** buffer,
                                                  spvmix_diagnostics** diagnostics);

/// Frees the handle.
SPVMIX_API void spvmix_buffer_destroy(spvmix_buffer* buffer);

/// The Vulkan buffer, or null for a wrapped view.
SPVMIX_API VkBuffer spvmix_buffer_handle(const spvmix_buffer* buffer);

/// The mapped memory. Null for the host's buffers.
SPVMIX_API void* spvmix_buffer_bytes(const spvmix_buffer* buffer);

/// An image and its view: ours, or the host's.
typedef struct spvmix_texture spvmix_texture;

/// The format, size and uses of an image. A count or size of 0 means 1.
typedef struct spvmix_texture_description {
    size_t struct_size;
    VkFormat format;  ///< 0 is VK_FORMAT_R8G8B8A8_UNORM.
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    spvmix_shape shape;  ///< 0 is 2D.
    spvmix_bool is_layered;
    uint32_t layers;  ///< Of a cube, six for each cube.
    uint32_t mips;
    uint32_t samples;
    VkImageUsageFlags usage;  ///< 0 is sampled. A texture of ours that is more than that stays in the general layout.
} spvmix_texture_description;

/// `bytes` holds each mip in turn, with its layers in turn; or one texel, which fills the texture; or nothing, for
/// zeros. The next `spvmix_frame_begin` uploads it.
SPVMIX_API spvmix_status spvmix_texture_create(const spvmix_device* device,
                                               const spvmix_texture_description* description, const void* bytes,
                                               size_t size, spvmix_texture** texture, spvmix_diagnostics** diagnostics);

/// Refers to the host's view, which the host keeps alive, and in `layout` whenever a program uses it.
SPVMIX_API spvmix_status spvmix_texture_wrap(VkImageView view, VkImageLayout layout,
                                             const spvmix_texture_description* description, spvmix_texture** texture,
                                             spvmix_diagnostics** diagnostics);

/// Frees the handle.
SPVMIX_API void spvmix_texture_destroy(spvmix_texture* texture);

/// A view of every mip and layer.
SPVMIX_API VkImageView spvmix_texture_view(const spvmix_texture* texture);

/// For tools: waits for the queue, and gives the first mip of any texture but the host's.
SPVMIX_API spvmix_status spvmix_texture_read(const spvmix_texture* texture, const spvmix_device* device,
                                             spvmix_bytes** texels, spvmix_diagnostics** diagnostics);
