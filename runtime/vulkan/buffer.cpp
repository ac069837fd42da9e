// Buffers in host-visible memory.
#include "runtime/vulkan/buffer.h"

#include <algorithm>
#include <bit>

#include "runtime/vulkan/device_state.h"
#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

VkBufferUsageFlags texelUsage(const Gpu& gpu, VkFormat format) {
    if (format == VK_FORMAT_UNDEFINED) return 0;
    const VkFormatFeatureFlags features = gpu.formatProperties(format).bufferFeatures;
    if ((features & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT) == 0) {
        fail(codes::kDeviceLimit, "the device has no texel buffers of VkFormat {}", static_cast<int>(format));
    }
    const bool isStorable = (features & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT) != 0;
    return VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | (isStorable ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT : 0);
}

// The processor reads memory that it does not cache very slowly.
VkMemoryPropertyFlags mappedProperties(const Gpu& gpu, uint32_t types, bool isReadBack) {
    constexpr VkMemoryPropertyFlags kMapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags kCached = kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    for (uint32_t type = 0; isReadBack && type < gpu.memory.memoryTypeCount; ++type) {
        if ((types >> type & 1) != 0 && (gpu.memory.memoryTypes[type].propertyFlags & kCached) == kCached)
            return kCached;
    }
    return kMapped;
}

BufferRef createFilled(const GpuRef& gpu, std::span<const std::byte> content, VkFormat texelFormat) {
    BufferRef buffer = createBuffer(gpu, content.size(), texelFormat);
    std::copy(content.begin(), content.end(), buffer->bytes.begin());
    return buffer;
}

}  // namespace

BufferRef createBuffer(const GpuRef& gpu, size_t size, VkFormat texelFormat, VkBufferUsageFlags moreUsage,
                       bool isReadBack) {
    const Format* format = findFormat(texelFormat);
    if (size == 0) fail(codes::kInvalidResource, "a buffer cannot be empty");
    if (format && size % format->texelSize != 0) {
        fail(codes::kInvalidResource, "{} bytes are not a whole number of texels of {} bytes", size, format->texelSize);
    }
    constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                          VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                          VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    const bool hasAddress = gpu->knowsFeatures && gpu->has("bufferDeviceAddress");
    VkBufferUsageFlags usage = kUsage | texelUsage(*gpu, texelFormat);
    if (hasAddress) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    auto object = std::make_shared<BufferObject>();
    object->buffer = make(gpu, gpu->vkCreateBuffer, gpu->vkDestroyBuffer,
                          {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage | moreUsage},
                          "create a buffer");
    VkMemoryRequirements needs;
    gpu->vkGetBufferMemoryRequirements(gpu->device, object->buffer, &needs);
    // Hosts lay structs over the mapped bytes, and take addresses for uses that Vulkan aligns further.
    needs.alignment = std::max<VkDeviceSize>(needs.alignment, 256);
    object->memory = Allocation(gpu, {needs, mappedProperties(*gpu, needs.memoryTypeBits, isReadBack), object->buffer,
                                      VK_NULL_HANDLE, hasAddress});
    check(gpu->vkBindBufferMemory(gpu->device, object->buffer, object->memory->memory, object->memory->offset),
          "bind a buffer's memory");
    const VkBufferDeviceAddressInfo addressed{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, object->buffer};
    if (hasAddress) object->address = gpu->vkGetBufferDeviceAddress(gpu->device, &addressed);
    object->bytes = {static_cast<std::byte*>(object->memory->mapped), size};
    std::fill(object->bytes.begin(), object->bytes.end(), std::byte{});
    object->range = {object->buffer, 0, size};
    if (texelFormat != VK_FORMAT_UNDEFINED) {
        object->ownedView =
            make(gpu, gpu->vkCreateBufferView, gpu->vkDestroyBufferView,
                 {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, nullptr, 0, object->buffer, texelFormat, 0, size},
                 "create a texel buffer");
        object->view = object->ownedView;
        object->texelFormat = texelFormat;
    }
    return object;
}

BufferRef SlicePool::take(std::span<const std::byte> content) {
    if (content.empty() || content.size() > kChunkSize) return createFilled(gpu_, content, VK_FORMAT_UNDEFINED);
    const size_t sizeClass = std::bit_width((content.size() - 1) / kSmallest);
    std::unique_lock lock(mutex_);
    if (free_[sizeClass].empty()) grow(sizeClass);
    BufferObject* slice = free_[sizeClass].back().release();
    free_[sizeClass].pop_back();
    lock.unlock();

    slice->range.range = content.size();
    std::copy(content.begin(), content.end(), slice->bytes.begin());
    return {slice, [pool = shared_from_this(), sizeClass](BufferObject* unused) {
                const std::lock_guard returning(pool->mutex_);
                pool->free_[sizeClass].emplace_back(unused);
            }};
}

void SlicePool::grow(size_t sizeClass) {
    const size_t size = kSmallest << sizeClass;
    const BufferObject& chunk = *chunks_.emplace_back(createBuffer(gpu_, kChunkSize));
    for (size_t offset = 0; offset < kChunkSize; offset += size) {
        BufferObject& slice = *free_[sizeClass].emplace_back(std::make_unique<BufferObject>());
        slice.range = {chunk.buffer, offset, size};
        slice.bytes = chunk.bytes.subspan(offset, size);
    }
}

}  // namespace spvmix::runtime

namespace spvmix {

Result<Buffer> Buffer::create(const Device& device, std::span<const std::byte> content, VkFormat texelFormat) {
    return runtime::attemptResult(
        [&] { return Buffer(runtime::createFilled(device.state()->gpu, content, texelFormat)); });
}

Buffer Buffer::wrap(const VkDescriptorBufferInfo& range) {
    auto object = std::make_shared<runtime::BufferObject>();
    object->range = range;
    return Buffer(std::move(object));
}

Buffer Buffer::wrap(VkBufferView view, VkFormat texelFormat) {
    auto object = std::make_shared<runtime::BufferObject>();
    object->view = view;
    object->texelFormat = texelFormat;
    return Buffer(std::move(object));
}

Buffer Buffer::wrapScene(VkAccelerationStructureKHR structure) {
    auto object = std::make_shared<runtime::BufferObject>();
    object->scene = structure;
    return Buffer(std::move(object));
}

VkBuffer Buffer::handle() const {
    return state_->range.buffer;
}

VkDeviceAddress Buffer::address() const {
    return state_->address;
}

std::span<std::byte> Buffer::bytes() const {
    return state_->bytes;
}

}  // namespace spvmix
