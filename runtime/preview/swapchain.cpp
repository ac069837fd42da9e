// A swapchain that follows its window's size, with two frames in flight.
#include "runtime/preview/swapchain.h"

#include <algorithm>
#include <mutex>

namespace spvmix::runtime {

Swapchain::Swapchain(const Device& device, VkSurfaceKHR surface)
    : device_(device), gpu_(device.state()->gpu), surface_(surface) {}

Swapchain::~Swapchain() {
    waitForQueue();
    swapchain_ = {};
    gpu_->vkDestroySurfaceKHR(gpu_->instance, surface_, nullptr);
}

VkResult Swapchain::waitForQueue() const {
    const std::lock_guard lock(device_.state()->queueMutex);
    return gpu_->vkQueueWaitIdle(gpu_->queue);
}

Owned<VkSemaphore> Swapchain::createSemaphore() const {
    return make(gpu_, gpu_->vkCreateSemaphore, gpu_->vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                "create a semaphore");
}

// The copy keeps the picture's bytes only if both sides are sRGB, or neither is.
VkSurfaceFormatKHR Swapchain::chooseFormat(bool isSrgb) const {
    VkBool32 canPresent = VK_FALSE;
    gpu_->vkGetPhysicalDeviceSurfaceSupportKHR(gpu_->physicalDevice, gpu_->queueFamily, surface_, &canPresent);
    const auto formats =
        enumerate<VkSurfaceFormatKHR>(gpu_->vkGetPhysicalDeviceSurfaceFormatsKHR, gpu_->physicalDevice, surface_);
    if (!canPresent || formats.empty()) fail(codes::kNoWindow, "'{}' cannot draw to the window", device_.name());
    const auto match = std::find_if(formats.begin(), formats.end(), [&](const VkSurfaceFormatKHR& each) {
        return isSrgb ? each.format == VK_FORMAT_B8G8R8A8_SRGB || each.format == VK_FORMAT_R8G8B8A8_SRGB
                      : each.format == VK_FORMAT_B8G8R8A8_UNORM || each.format == VK_FORMAT_R8G8B8A8_UNORM;
    });
    return match == formats.end() ? formats.front() : *match;
}

void Swapchain::recreate(VkExtent2D size, bool isSrgb) {
    // Vulkan offers no other way to learn that the old images have been presented.
    check(waitForQueue(), "wait for the queue");
    const VkSurfaceFormatKHR format = chooseFormat(isSrgb);
    VkSurfaceCapabilitiesKHR can;
    check(gpu_->vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_->physicalDevice, surface_, &can), "query the window");
    size_ = {std::clamp(size.width, can.minImageExtent.width, can.maxImageExtent.width),
             std::clamp(size.height, can.minImageExtent.height, can.maxImageExtent.height)};
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface_,
                                        .minImageCount = can.minImageCount,
                                        .imageFormat = format.format,
                                        .imageColorSpace = format.colorSpace,
                                        .imageExtent = size_,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                        .preTransform = can.currentTransform,
                                        .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE,
                                        .oldSwapchain = swapchain_};
    swapchain_ = make(gpu_, gpu_->vkCreateSwapchainKHR, gpu_->vkDestroySwapchainKHR, info, "create a swapchain");
    images_ = enumerate<VkImage>(gpu_->vkGetSwapchainImagesKHR, gpu_->device, *swapchain_.address());
    while (drawn_.size() < images_.size()) drawn_.push_back(createSemaphore());
    requested_ = size;
}

void Swapchain::copy(VkCommandBuffer commands, const TextureObject& picture, VkImage image) const {
    constexpr VkImageLayout kReading = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout kFilling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    constexpr VkImageSubresourceLayers kColour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const auto corner = [](auto size) {
        return VkOffset3D{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height), 1};
    };
    const VkImageBlit whole{kColour, {{}, corner(picture.description.size)}, kColour, {{}, corner(size_)}};
    const VkFormat format = picture.description.format;
    changeLayout(*gpu_, commands, picture.image, format, picture.layout, kReading);
    changeLayout(*gpu_, commands, image, format, VK_IMAGE_LAYOUT_UNDEFINED, kFilling);
    gpu_->vkCmdBlitImage(commands, picture.image, kReading, image, kFilling, 1, &whole, VK_FILTER_NEAREST);
    changeLayout(*gpu_, commands, picture.image, format, kReading, picture.layout);
    changeLayout(*gpu_, commands, image, format, kFilling, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Swapchain::present(VkExtent2D size, bool isSrgb, const std::function<const Texture&(Frame&)>& draw) {
    if (size.width != requested_.width || size.height != requested_.height) recreate(size, isSrgb);
    const size_t slot = next_++ % kFramesInFlight;
    if (!submissions_[slot]) {
        acquired_[slot] = createSemaphore();
        submissions_[slot] = std::make_unique<Submission>(device_);
    }
    Submission& submission = *submissions_[slot];
    submission.wait();
    uint32_t index = 0;
    VkResult result = gpu_->vkAcquireNextImageKHR(gpu_->device, swapchain_, UINT64_MAX, acquired_[slot], {}, &index);
    if (result >= VK_SUCCESS) {
        // Held from the start, as the frame takes over uploads that another thread's submission may rely on.
        const std::lock_guard lock(device_.state()->queueMutex);
        Frame& frame = submission.begin();
        copy(frame.commands(), *draw(frame).state(), images_[index]);
        submission.submit(acquired_[slot], drawn_[index]);
        const VkPresentInfoKHR info{
            VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, drawn_[index].address(), 1, swapchain_.address(), &index};
        result = gpu_->vkQueuePresentKHR(gpu_->queue, &info);
    }
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) {
        requested_ = {};
    } else {
        check(result, "show a frame");
    }
}

}  // namespace spvmix::runtime
