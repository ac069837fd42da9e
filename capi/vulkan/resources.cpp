#include <spvmix/c/vulkan/resources.h>

#include <algorithm>
#include <bit>

#include "capi/call.h"
#include "capi/vulkan/handles.h"

using namespace spvmix;
using namespace spvmix::capi;

namespace {

TextureDescription descriptionOf(const spvmix_texture_description* description) {
    const spvmix_texture_description given = optionsOf(description);
    const auto count = [](uint32_t number) { return std::max(number, 1U); };
    TextureDescription made{.size = {count(given.width), count(given.height), count(given.depth)},
                            .isLayered = given.is_layered != 0,
                            .layers = count(given.layers),
                            .mips = count(given.mips),
                            .samples = sampleCountOf(given.samples)};
    if (given.format != VK_FORMAT_UNDEFINED) made.format = given.format;
    if (given.shape != 0) made.shape = enumOf(given.shape, TextureShape::Cube, "shape");
    if (given.usage != 0) made.usage = given.usage;
    return made;
}

}  // namespace

VkSampleCountFlagBits capi::sampleCountOf(uint32_t samples) {
    samples = std::max(samples, 1U);
    if (!std::has_single_bit(samples)) throw InvalidArgument("'samples' must be a power of two");
    return enumOf(samples, VK_SAMPLE_COUNT_64_BIT, "samples");
}

spvmix_status spvmix_buffer_create(const spvmix_device* device, const void* bytes, size_t size, VkFormat texel_format,
                                   spvmix_buffer** buffer, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(buffer, "buffer");
        result = new spvmix_buffer{
            call.take(Buffer::create(required(device, "device").value, contentOf(bytes, size), texel_format))};
    });
}

spvmix_status spvmix_buffer_wrap(const VkDescriptorBufferInfo* range, spvmix_buffer** buffer,
                                 spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(buffer, "buffer");
        result = new spvmix_buffer{Buffer::wrap(required(range, "range"))};
    });
}

spvmix_status spvmix_buffer_wrap_view(VkBufferView view, VkFormat texel_format, spvmix_buffer** buffer,
                                      spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(buffer, "buffer");
        if (view == VK_NULL_HANDLE) refuseNull("view");
        result = new spvmix_buffer{Buffer::wrap(view, texel_format)};
    });
}

spvmix_status spvmix_buffer_wrap_scene(VkAccelerationStructureKHR structure, spvmix_buffer** buffer,
                                       spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(buffer, "buffer");
        if (structure == VK_NULL_HANDLE) refuseNull("structure");
        result = new spvmix_buffer{Buffer::wrapScene(structure)};
    });
}

void spvmix_buffer_destroy(spvmix_buffer* buffer) {
    delete buffer;
}

VkBuffer spvmix_buffer_handle(const spvmix_buffer* buffer) {
    return buffer ? buffer->value.handle() : VK_NULL_HANDLE;
}

void* spvmix_buffer_bytes(const spvmix_buffer* buffer) {
    return buffer ? buffer->value.bytes().data() : nullptr;
}

spvmix_status spvmix_texture_create(const spvmix_device* device, const spvmix_texture_description* description,
                                    const void* bytes, size_t size, spvmix_texture** texture,
                                    spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(texture, "texture");
        result = new spvmix_texture{call.take(
            Texture::create(required(device, "device").value, descriptionOf(description), contentOf(bytes, size)))};
    });
}

spvmix_status spvmix_texture_wrap(VkImageView view, VkImageLayout layout, const spvmix_texture_description* description,
                                  spvmix_texture** texture, spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&] {
        auto& result = resultAt(texture, "texture");
        if (view == VK_NULL_HANDLE) refuseNull("view");
        result = new spvmix_texture{Texture::wrap(view, layout, descriptionOf(description))};
    });
}

void spvmix_texture_destroy(spvmix_texture* texture) {
    delete texture;
}

VkImageView spvmix_texture_view(const spvmix_texture* texture) {
    return texture ? texture->value.view() : VK_NULL_HANDLE;
}

spvmix_status spvmix_texture_read(const spvmix_texture* texture, const spvmix_device* device, spvmix_bytes** texels,
                                  spvmix_diagnostics** diagnostics) {
    return guard(diagnostics, [&](Call& call) {
        auto& result = resultAt(texels, "texels");
        result = newBytes(call.take(required(texture, "texture").value.read(required(device, "device").value)));
    });
}
