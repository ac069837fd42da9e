// Buffers, and the pool of small pieces of them that parameters are written to.
#pragma once

#include "runtime/vulkan/memory.h"

namespace spvmix::runtime {

struct BufferObject {
    VkDeviceAddress address = 0;
    Allocation memory;
    Owned<VkBuffer> buffer;
    Owned<VkBufferView> ownedView;

    VkDescriptorBufferInfo range{};
    VkBufferView view = VK_NULL_HANDLE;
    VkFormat texelFormat = VK_FORMAT_UNDEFINED;
    std::span<std::byte> bytes;
    VkAccelerationStructureKHR scene = VK_NULL_HANDLE;
};

using BufferRef = std::shared_ptr<const BufferObject>;

/// Mapped, and filled with zeros.
BufferRef createBuffer(const GpuRef& gpu, size_t size, VkFormat texelFormat = VK_FORMAT_UNDEFINED,
                       VkBufferUsageFlags moreUsage = 0, bool isReadBack = false);

/// For the buffers that parameters provide outside the ring. Frames in flight each need their own copy.
class SlicePool : public std::enable_shared_from_this<SlicePool> {
public:
    explicit SlicePool(GpuRef gpu) : gpu_(std::move(gpu)) {}

    /// A piece of a buffer that holds `content`. It returns to the pool with its last reference.
    BufferRef take(std::span<const std::byte> content);

private:
    static constexpr size_t kSmallest = 256;  // The largest alignment that a device may ask for.
    static constexpr size_t kSizeClasses = 9;
    static constexpr size_t kChunkSize = kSmallest << (kSizeClasses - 1);

    void grow(size_t sizeClass);

    GpuRef gpu_;
    std::mutex mutex_;
    std::vector<BufferRef> chunks_;
    std::array<std::vector<std::unique_ptr<BufferObject>>, kSizeClasses> free_;
};

}  // namespace spvmix::runtime
