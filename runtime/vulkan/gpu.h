// A Vulkan device with its functions and limits, and ownership of the objects made on it.
#pragma once

#include <spvmix/device.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "runtime/failure.h"
#include "runtime/vulkan/features.h"
#include "runtime/vulkan/functions.h"

namespace spvmix::runtime {

/// Shared, so that it can be read after the device is gone, which is when leaks are reported.
class MessageLog {
public:
    void add(std::string message);
    std::vector<std::string> take();

private:
    std::mutex mutex_;
    std::vector<std::string> messages_;
};

/// Every object of ours holds a reference to this, so the device is destroyed last.
struct Gpu : Functions, DeviceHandles {
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    bool linksLibrariesFast = false;
    std::shared_ptr<MemoryAllocator> allocator;
    /// Those that are enabled. For a host that did not say which, all that it could have enabled.
    DeviceFeatures features;
    bool knowsFeatures = false;
    bool isOurs = false;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    std::shared_ptr<MessageLog> messages = std::make_shared<MessageLog>();
    mutable std::atomic<size_t> objectCount = 0;

    Gpu() = default;
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

    VkFormatProperties formatProperties(VkFormat format) const;

    bool has(std::string_view feature) const { return features.has(feature); }
    bool isLavapipe() const {
        return properties.vendorID == VK_VENDOR_ID_MESA && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    }
    /// For a part of Vulkan that only a portability driver, such as MoltenVK, may leave out.
    bool hasInFull(std::string_view feature) const { return !has(kPortabilitySubset) || has(feature); }
    /// These two fail without the feature. `user` is what needs it.
    void need(std::string_view feature, std::string_view user) const;
    void needInFull(std::string_view feature, std::string_view user) const;
};

using GpuRef = std::shared_ptr<const Gpu>;

GpuRef createGpu(const DeviceOptions& options);
/// `allocator` may be null.
GpuRef adoptGpu(const DeviceHandles& handles, const VkDeviceCreateInfo* createdWith,
                std::shared_ptr<MemoryAllocator> allocator);
/// Opens the same physical device through an instance of its own. What validation says goes to the log of `original`.
GpuRef createTwin(const Gpu& original);

/// Fails unless `result` is a success.
void check(VkResult result, std::string_view action);

template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(GpuRef gpu, Handle handle, Destroy destroy) : gpu_(std::move(gpu)), handle_(handle), destroy_(destroy) {
        ++gpu_->objectCount;
    }
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(gpu_, other.gpu_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (!gpu_) return;
        destroy_(gpu_->device, handle_, nullptr);
        --gpu_->objectCount;
    }

    operator Handle() const { return handle_; }
    const Handle* address() const { return &handle_; }

private:
    GpuRef gpu_;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

/// Calls one of the `vkCreate...` functions. `action` completes "cannot ...".
template <class Info, class Handle>
Owned<Handle> make(const GpuRef& gpu,
                   VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                   typename Owned<Handle>::Destroy destroy, const std::type_identity_t<Info>& info,
                   std::string_view action) {
    Handle handle = VK_NULL_HANDLE;
    check(create(gpu->device, &info, nullptr, &handle), action);
    return {gpu, handle, destroy};
}

template <class Container>
uint32_t countOf(const Container& container) {
    return static_cast<uint32_t>(std::size(container));
}

/// Calls a Vulkan function that takes a count and an array, twice.
template <class T, class Function, class... Arguments>
std::vector<T> enumerate(Function function, Arguments... arguments) {
    uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<T> items(count);
    function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

}  // namespace spvmix::runtime
