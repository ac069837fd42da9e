// The Vulkan functions that we call, in a table for each device. volk is not used because it defines global
// variables named like those functions, which clash with a host that links the loader or its own volk.
#pragma once

#include <vulkan/vulkan_core.h>

// clang-format off
#define SPVMIX_INSTANCE_FUNCTIONS(X) \
    X(vkCreateDebugUtilsMessengerEXT) X(vkCreateDevice) X(vkDestroyDebugUtilsMessengerEXT) X(vkDestroyInstance) \
    X(vkDestroySurfaceKHR) X(vkEnumeratePhysicalDevices) X(vkGetDeviceProcAddr) \
    X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceFormatProperties) \
    X(vkGetPhysicalDeviceImageFormatProperties) X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) X(vkGetPhysicalDeviceSurfaceFormatsKHR) \
    X(vkGetPhysicalDeviceSurfaceSupportKHR) X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceProperties2)

#define SPVMIX_DEVICE_FUNCTIONS(X) \
    X(vkAcquireNextImageKHR) X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) \
    X(vkBeginCommandBuffer) X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBeginQuery) X(vkCmdBeginRendering) \
    X(vkCmdBindDescriptorSets) X(vkCmdBindIndexBuffer) X(vkCmdBindPipeline) X(vkCmdBindVertexBuffers) \
    X(vkCmdBlitImage) X(vkCmdClearColorImage) X(vkCmdClearDepthStencilImage) X(vkCmdCopyBufferToImage) \
    X(vkCmdCopyImageToBuffer) X(vkCmdDispatch) X(vkCmdDrawIndexed) X(vkCmdEndQuery) X(vkCmdEndRendering) \
    X(vkCmdPipelineBarrier) X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdSetScissor) X(vkCmdSetViewport) \
    X(vkCreateBuffer) X(vkCreateBufferView) X(vkCreateCommandPool) X(vkCreateComputePipelines) \
    X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateFence) X(vkCreateGraphicsPipelines) \
    X(vkCreateImage) X(vkCreateImageView) X(vkCreatePipelineCache) X(vkCreatePipelineLayout) X(vkCreateQueryPool) \
    X(vkCreateSampler) X(vkCreateSemaphore) X(vkCreateShaderModule) X(vkCreateSwapchainKHR) X(vkDestroyBuffer) \
    X(vkDestroyBufferView) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) \
    X(vkDestroyDevice) X(vkDestroyFence) X(vkDestroyImage) X(vkDestroyImageView) X(vkDestroyPipeline) \
    X(vkDestroyPipelineCache) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) X(vkDestroySampler) \
    X(vkDestroySemaphore) X(vkDestroyShaderModule) X(vkDestroySwapchainKHR) X(vkEndCommandBuffer) X(vkFreeMemory) \
    X(vkGetBufferMemoryRequirements) X(vkGetDeviceQueue) X(vkGetImageMemoryRequirements) X(vkGetQueryPoolResults) \
    X(vkGetSwapchainImagesKHR) X(vkMapMemory) X(vkQueuePresentKHR) X(vkQueueSubmit) X(vkQueueWaitIdle) \
    X(vkResetCommandPool) X(vkResetFences) X(vkUpdateDescriptorSets) X(vkWaitForFences) \
    X(vkCmdBeginRenderPass) X(vkCmdDraw) X(vkCmdEndRenderPass) X(vkCmdWriteTimestamp) X(vkCreateFramebuffer) \
    X(vkCreateRenderPass) X(vkDestroyFramebuffer) X(vkDestroyRenderPass) \
    X(vkGetPipelineCacheData) X(vkMergePipelineCaches) \
    X(vkCmdBuildAccelerationStructuresKHR) X(vkCmdDrawMeshTasksEXT) X(vkCmdTraceRaysKHR) \
    X(vkCreateAccelerationStructureKHR) X(vkCreateRayTracingPipelinesKHR) X(vkDestroyAccelerationStructureKHR) \
    X(vkGetAccelerationStructureBuildSizesKHR) X(vkGetAccelerationStructureDeviceAddressKHR) \
    X(vkGetBufferDeviceAddress) X(vkGetRayTracingShaderGroupHandlesKHR)
// clang-format on

namespace spvmix::runtime {

/// The Vulkan functions that the runtime calls. Those of extensions that are not enabled are null.
struct Functions {
#define SPVMIX_DECLARE(name) PFN_##name name = nullptr;
    SPVMIX_INSTANCE_FUNCTIONS(SPVMIX_DECLARE)
    SPVMIX_DEVICE_FUNCTIONS(SPVMIX_DECLARE)
#undef SPVMIX_DECLARE

    void load(PFN_vkGetInstanceProcAddr find, VkInstance instance) {
#define SPVMIX_LOAD(name) name = reinterpret_cast<PFN_##name>(find(instance, #name));
        SPVMIX_INSTANCE_FUNCTIONS(SPVMIX_LOAD)
#undef SPVMIX_LOAD
    }

    void load(VkDevice device) {
#define SPVMIX_LOAD(name) name = reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name));
        SPVMIX_DEVICE_FUNCTIONS(SPVMIX_LOAD)
#undef SPVMIX_LOAD
    }
};

}  // namespace spvmix::runtime
