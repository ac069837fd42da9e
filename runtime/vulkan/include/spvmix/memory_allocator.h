// Lets the host decide where the memory of our buffers and textures comes from.
#pragma once

#include <vulkan/vulkan_core.h>

namespace spvmix {

/// The memory that one buffer or one image needs.
struct MemoryRequest {
    VkMemoryRequirements requirements{};
    /// Host-visible memory must be mapped, and stay so until it is released.
    VkMemoryPropertyFlags properties = 0;
    VkBuffer buffer = VK_NULL_HANDLE;  ///< One of these two is set. The runtime binds it to the memory.
    VkImage image = VK_NULL_HANDLE;
    bool needsDeviceAddress = false;  ///< Whether the memory needs VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.
};

/// A stretch of device memory.
struct MemoryRange {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    void* mapped = nullptr;  ///< The byte at `offset`, if the memory is host-visible.
    void* token = nullptr;   ///< The allocator's own, such as a VmaAllocation.
};

/// Any thread may call either member, and several at once.
class MemoryAllocator {
public:
    virtual ~MemoryAllocator() = default;

    /// Fills `range`, or returns an error.
    virtual VkResult allocate(const MemoryRequest& request, MemoryRange& range) = 0;
    /// Takes back a range whose buffer or image has been destroyed.
    virtual void release(const MemoryRange& range) = 0;
};

}  // namespace spvmix
