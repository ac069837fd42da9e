// Copies finished pictures to a window's surface.
#pragma once

#include "runtime/vulkan/device_state.h"

namespace spvmix::runtime {

class Swapchain {
public:
    /// Takes over `surface`.
    Swapchain(const Device& device, VkSurfaceKHR surface);
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;
    ~Swapchain();

    /// `draw` records a frame and returns the texture to show; it must not submit.
    /// A frame is dropped if the surface has just changed.
    void present(VkExtent2D size, bool isSrgb, const std::function<const Texture&(Frame&)>& draw);

private:
    static constexpr size_t kFramesInFlight = 2;

    VkResult waitForQueue() const;
    void recreate(VkExtent2D size, bool isSrgb);
    VkSurfaceFormatKHR chooseFormat(bool isSrgb) const;
    Owned<VkSemaphore> createSemaphore() const;
    void copy(VkCommandBuffer commands, const TextureObject& picture, VkImage image) const;

    Device device_;
    GpuRef gpu_;
    VkSurfaceKHR surface_;
    Owned<VkSwapchainKHR> swapchain_;
    VkExtent2D requested_{};  ///< Zero when the swapchain is out of date.
    VkExtent2D size_{};
    std::vector<VkImage> images_;
    std::vector<Owned<VkSemaphore>> drawn_;  ///< By image, since only acquiring it again shows that one is free.
    std::array<Owned<VkSemaphore>, kFramesInFlight> acquired_;
    std::array<std::unique_ptr<Submission>, kFramesInFlight> submissions_;
    size_t next_ = 0;
};

}  // namespace spvmix::runtime
