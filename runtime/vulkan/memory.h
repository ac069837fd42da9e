// Device memory. Vulkan promises only 4,096 allocations, so buffers and images share large blocks.
#pragma once

#include "runtime/vulkan/gpu.h"

namespace spvmix::runtime {

/// The allocator of a device whose host gave none. It must not outlive `gpu`.
std::shared_ptr<MemoryAllocator> createBlockAllocator(const Gpu& gpu);

/// The memory of one buffer or image, which must be destroyed first.
class Allocation {
public:
    Allocation() = default;
    Allocation(GpuRef gpu, const MemoryRequest& request);
    Allocation(Allocation&& other) noexcept { *this = std::move(other); }
    Allocation& operator=(Allocation&& other) noexcept {
        std::swap(gpu_, other.gpu_);
        std::swap(range_, other.range_);
        return *this;
    }
    ~Allocation();

    const MemoryRange* operator->() const { return &range_; }

private:
    GpuRef gpu_;
    MemoryRange range_;
};

}  // namespace spvmix::runtime
