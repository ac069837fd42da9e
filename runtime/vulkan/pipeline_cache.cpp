// Saves and loads the driver's pipeline cache. Drivers have crashed on damaged data, so it gets a checksum of ours.
#include <cstring>

#include "runtime/vulkan/device_state.h"
#include "support/hash.h"

namespace spvmix {

using namespace runtime;

namespace {

/// It covers the device and the driver too, so that what another one saved does not match.
uint64_t checksumOfCache(const Gpu& gpu, std::span<const std::byte> data) {
    const VkPhysicalDeviceProperties& device = gpu.properties;
    return ir::combine(ir::hashBytes({reinterpret_cast<const char*>(data.data()), data.size()}),
                       ir::hashBytes(keyOf(device.pipelineCacheUUID)), device.vendorID, device.deviceID,
                       device.driverVersion, sizeof(void*));
}

}  // namespace

Result<std::vector<std::byte>> Device::savePipelineCache() const {
    return attemptResult([&] {
        const Gpu& gpu = *state_->gpu;
        // Alone, so that the cache does not grow between the two calls.
        const std::lock_guard lock(state_->pipelineCacheMutex);
        size_t size = 0;
        check(gpu.vkGetPipelineCacheData(gpu.device, state_->pipelineCache, &size, nullptr), "read the pipeline cache");
        std::vector<std::byte> saved(size);
        check(gpu.vkGetPipelineCacheData(gpu.device, state_->pipelineCache, &size, saved.data()),
              "read the pipeline cache");
        const uint64_t checksum = checksumOfCache(gpu, std::span(saved).first(size));
        saved.resize(size + sizeof checksum);
        std::memcpy(&saved[size], &checksum, sizeof checksum);
        return saved;
    });
}

bool Device::loadPipelineCache(std::span<const std::byte> saved) const {
    const GpuRef& gpu = state_->gpu;
    uint64_t checksum = 0;
    if (saved.size() <= sizeof checksum) return false;
    const std::span<const std::byte> data = saved.first(saved.size() - sizeof checksum);
    std::memcpy(&checksum, &saved[data.size()], sizeof checksum);
    if (checksum != checksumOfCache(*gpu, data)) return false;
    const Diagnostics errors = attempt([&] {
        // Drivers read the header in place, so it must be aligned.
        const std::vector<std::byte> aligned(data.begin(), data.end());
        const Owned<VkPipelineCache> loaded =
            make(gpu, gpu->vkCreatePipelineCache, gpu->vkDestroyPipelineCache,
                 {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, aligned.size(), aligned.data()},
                 "load a pipeline cache");
        const std::lock_guard lock(state_->pipelineCacheMutex);
        check(gpu->vkMergePipelineCaches(gpu->device, state_->pipelineCache, 1, loaded.address()),
              "merge pipeline caches");
    });
    return errors.empty();
}

}  // namespace spvmix
