// Finds the Vulkan loader and makes a device of our own, or takes the host's.
#include "runtime/vulkan/gpu.h"

#include <vulkan/vulkan_beta.h>

#include <algorithm>
#include <array>
#include <optional>

#include "runtime/system_library.h"
#include "runtime/vulkan/memory.h"

namespace spvmix::runtime {
namespace {

constexpr const char* kValidationLayer = "VK_LAYER_KHRONOS_validation";

/// Enabled wherever a device has them: what programs can need, and what a portability driver requires.
constexpr std::array kWantedExtensions{VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME,
                                       VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME,
                                       VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME,
                                       VK_EXT_MESH_SHADER_EXTENSION_NAME,
                                       VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                                       VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME,
                                       VK_KHR_RAY_QUERY_EXTENSION_NAME,
                                       VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                                       VK_KHR_FRAGMENT_SHADER_BARYCENTRIC_EXTENSION_NAME,
                                       VK_NV_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME,
                                       VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME,
                                       VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME,
                                       VK_EXT_SHADER_IMAGE_ATOMIC_INT64_EXTENSION_NAME,
                                       VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME,
                                       VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                                       VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME,
                                       kPortabilitySubset};

bool isListed(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
    return std::any_of(extensions.begin(), extensions.end(),
                       [&](const VkExtensionProperties& each) { return name == each.extensionName; });
}

void addOnce(std::vector<const char*>& names, const char* name) {
    if (std::find(names.begin(), names.end(), std::string_view(name)) == names.end()) names.push_back(name);
}

/// Every feature and extension of a physical device.
struct SupportedFeatures {
    explicit SupportedFeatures(const Gpu& gpu)
        : extensions(
              enumerate<VkExtensionProperties>(gpu.vkEnumerateDeviceExtensionProperties, gpu.physicalDevice, nullptr)) {
        const auto link = [&](auto& features) { features.pNext = std::exchange(chain.pNext, &features); };
        link(vulkan11);
        link(vulkan12);
        if (gpu.properties.apiVersion >= VK_API_VERSION_1_3) {
            link(vulkan13);
        } else if (isListed(extensions, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME)) {
            link(demote);
        }
        if (isListed(extensions, kPortabilitySubset)) link(portability);
        if (isListed(extensions, VK_NV_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME)) link(derivatives);
        if (isListed(extensions, VK_EXT_MESH_SHADER_EXTENSION_NAME)) link(meshes);
        if (isListed(extensions, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME)) link(scenes);
        if (isListed(extensions, VK_KHR_RAY_QUERY_EXTENSION_NAME)) link(rayQueries);
        if (isListed(extensions, VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME)) link(rayPipelines);
        if (isListed(extensions, VK_KHR_FRAGMENT_SHADER_BARYCENTRIC_EXTENSION_NAME)) link(barycentrics);
        if (isListed(extensions, VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME)) link(shadingRates);
        if (isListed(extensions, VK_EXT_SHADER_IMAGE_ATOMIC_INT64_EXTENSION_NAME)) link(wideTexels);
        if (isListed(extensions, VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME)) link(feedback);
        if (isListed(extensions, VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME)) link(libraries);
        gpu.vkGetPhysicalDeviceFeatures2(gpu.physicalDevice, &chain);
        meshes.primitiveFragmentShadingRateMeshShader &= shadingRates.primitiveFragmentShadingRate;
    }
    SupportedFeatures(const SupportedFeatures&) = delete;
    SupportedFeatures& operator=(const SupportedFeatures&) = delete;

    std::vector<VkExtensionProperties> extensions;
    VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    VkPhysicalDeviceVulkan11Features vulkan11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features vulkan12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan13Features vulkan13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
    VkPhysicalDeviceGraphicsPipelineLibraryFeaturesEXT libraries{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT};
    VkPhysicalDevicePortabilitySubsetFeaturesKHR portability{kPortabilityFeaturesType};
    VkPhysicalDeviceComputeShaderDerivativesFeaturesNV derivatives{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV};
    VkPhysicalDeviceMeshShaderFeaturesEXT meshes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR scenes{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
    VkPhysicalDeviceRayQueryFeaturesKHR rayQueries{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR rayPipelines{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
    VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentrics{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR};
    VkPhysicalDeviceFragmentShadingRateFeaturesKHR shadingRates{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR};
    VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT wideTexels{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT};
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
};

void noteEnabled(Gpu& gpu, const VkDeviceCreateInfo& info) {
    gpu.knowsFeatures = true;
    if (info.pEnabledFeatures) gpu.features.addCore(*info.pEnabledFeatures);
    gpu.features.addChain(info.pNext);
    for (uint32_t i = 0; i < info.enabledExtensionCount; ++i)
        gpu.features.addExtension(info.ppEnabledExtensionNames[i]);
    if (!gpu.has("graphicsPipelineLibrary")) return;
    VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT libraries{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &libraries};
    gpu.vkGetPhysicalDeviceProperties2(gpu.physicalDevice, &all);
    gpu.linksLibrariesFast = libraries.graphicsPipelineLibraryFastLinking != VK_FALSE;
}

PFN_vkGetInstanceProcAddr openLoader() {
    const auto entry = SystemLibrary::vulkanLoader().find<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr");
    if (entry) return entry;
    fail(codes::kNoDevice, "the Vulkan loader is not installed (Debian's package is 'libvulkan1')");
}

std::vector<const char*> pointersTo(const std::vector<std::string>& names) {
    std::vector<const char*> pointers;
    pointers.reserve(names.size());
    for (const std::string& name : names) pointers.push_back(name.c_str());
    return pointers;
}

VKAPI_ATTR VkBool32 VKAPI_CALL logMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* log) {
    static_cast<MessageLog*>(log)->add(data->pMessage);
    return VK_FALSE;
}

void createInstance(Gpu& gpu, const DeviceOptions& options) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "spvmix", .apiVersion = VK_API_VERSION_1_3};
    const auto enable = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    // That cache is a file in the user's home folder.
    const auto disable = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
    const VkValidationFeaturesEXT validation{
        VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &enable, 1, &disable};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    std::vector<const char*> extensions = pointersTo(options.instanceExtensions);
    if (options.validation) {
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
        info.pNext = &validation;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &kValidationLayer;
    }
    // Unless it is asked for them, the loader hides drivers that lack a part of Vulkan, such as MoltenVK.
    const auto listExtensions = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
        gpu.getInstanceProcAddr(nullptr, "vkEnumerateInstanceExtensionProperties"));
    if (isListed(enumerate<VkExtensionProperties>(listExtensions, nullptr),
                 VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        addOnce(extensions, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags |= VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
    info.enabledExtensionCount = countOf(extensions);
    info.ppEnabledExtensionNames = extensions.data();

    const auto create = reinterpret_cast<PFN_vkCreateInstance>(gpu.getInstanceProcAddr(nullptr, "vkCreateInstance"));
    VkInstance instance = VK_NULL_HANDLE;
    const VkResult result = create(&info, nullptr, &instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        fail(codes::kNoDevice, "the validation layer is not installed (Debian's package is 'vulkan-validationlayers')");
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        fail(codes::kNoDevice, "no Vulkan driver is installed (Debian's package is 'mesa-vulkan-drivers')");
    }
    check(result, "create a Vulkan instance");
    gpu.instance = instance;
    gpu.load(gpu.getInstanceProcAddr, instance);
}

void createMessenger(Gpu& gpu) {
    const VkDebugUtilsMessengerCreateInfoEXT info{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = logMessage,
        .pUserData = gpu.messages.get()};
    check(gpu.vkCreateDebugUtilsMessengerEXT(gpu.instance, &info, nullptr, &gpu.messenger), "listen to validation");
}

std::optional<uint32_t> findQueueFamily(const Gpu& gpu, VkPhysicalDevice device) {
    constexpr VkQueueFlags kNeeded = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    const auto families = enumerate<VkQueueFamilyProperties>(gpu.vkGetPhysicalDeviceQueueFamilyProperties, device);
    for (uint32_t i = 0; i < families.size(); ++i) {
        if ((families[i].queueFlags & kNeeded) == kNeeded) return i;
    }
    return std::nullopt;
}

int preferenceFor(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return 2;
        default: return 1;
    }
}

bool isSameDevice(const VkPhysicalDeviceProperties& a, const VkPhysicalDeviceProperties& b) {
    return a.vendorID == b.vendorID && a.deviceID == b.deviceID && a.driverVersion == b.driverVersion;
}

void choosePhysicalDevice(Gpu& gpu, const VkPhysicalDeviceProperties* wanted) {
    int best = 0;
    for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(gpu.vkEnumeratePhysicalDevices, gpu.instance)) {
        VkPhysicalDeviceProperties properties;
        gpu.vkGetPhysicalDeviceProperties(device, &properties);
        const std::optional<uint32_t> family = findQueueFamily(gpu, device);
        if (properties.apiVersion < VK_API_VERSION_1_3 || !family) continue;
        if (preferenceFor(properties.deviceType) <= best || (wanted && !isSameDevice(properties, *wanted))) continue;
        best = preferenceFor(properties.deviceType);
        gpu.physicalDevice = device;
        gpu.queueFamily = *family;
    }
    if (best == 0) {
        fail(codes::kNoDevice, "no device has Vulkan 1.3 (Debian's package 'mesa-vulkan-drivers' has a software one)");
    }
}

// We cannot know what programs will come, so every core feature is enabled.
void createDevice(Gpu& gpu, const DeviceOptions& options) {
    SupportedFeatures supported(gpu);

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, gpu.queueFamily, 1, &priority};
    std::vector<const char*> extensions = pointersTo(options.deviceExtensions);
    for (const char* name : kWantedExtensions) {
        if (isListed(supported.extensions, name)) addOnce(extensions, name);
    }
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &supported.chain,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = countOf(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
    VkDevice device = VK_NULL_HANDLE;
    check(gpu.vkCreateDevice(gpu.physicalDevice, &info, nullptr, &device), "create a Vulkan device");
    gpu.device = device;
    gpu.load(device);
    noteEnabled(gpu, info);
    gpu.vkGetDeviceQueue(device, gpu.queueFamily, 0, &gpu.queue);
}

void readProperties(Gpu& gpu) {
    gpu.vkGetPhysicalDeviceProperties(gpu.physicalDevice, &gpu.properties);
    gpu.vkGetPhysicalDeviceMemoryProperties(gpu.physicalDevice, &gpu.memory);
    if (gpu.properties.apiVersion < VK_API_VERSION_1_2) fail(codes::kNoDevice, "the device lacks Vulkan 1.2");
    VkPhysicalDeviceProperties2 more{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &gpu.subgroups};
    gpu.vkGetPhysicalDeviceProperties2(gpu.physicalDevice, &more);
}

void openGpu(Gpu& gpu, const DeviceOptions& options, const VkPhysicalDeviceProperties* wanted = nullptr) {
    gpu.isOurs = true;
    createInstance(gpu, options);
    if (options.validation) createMessenger(gpu);
    choosePhysicalDevice(gpu, wanted);
    readProperties(gpu);
    createDevice(gpu, options);
    gpu.allocator = createBlockAllocator(gpu);
}

}  // namespace

void MessageLog::add(std::string message) {
    const std::lock_guard lock(mutex_);
    messages_.push_back(std::move(message));
}

std::vector<std::string> MessageLog::take() {
    const std::lock_guard lock(mutex_);
    return std::exchange(messages_, {});
}

Gpu::~Gpu() {
    allocator.reset();
    if (!isOurs) return;
    if (device) vkDestroyDevice(device, nullptr);
    if (messenger) vkDestroyDebugUtilsMessengerEXT(instance, messenger, nullptr);
    if (instance) vkDestroyInstance(instance, nullptr);
}

VkFormatProperties Gpu::formatProperties(VkFormat format) const {
    VkFormatProperties result;
    vkGetPhysicalDeviceFormatProperties(physicalDevice, format, &result);
    return result;
}

void Gpu::need(std::string_view feature, std::string_view user) const {
    if (!has(feature)) fail(codes::kDeviceLimit, "{} needs '{}', which the device lacks", user, feature);
}

void Gpu::needInFull(std::string_view feature, std::string_view user) const {
    if (has(kPortabilitySubset)) need(feature, user);
}

GpuRef createGpu(const DeviceOptions& options) {
    auto gpu = std::make_shared<Gpu>();
    gpu->getInstanceProcAddr = openLoader();
    openGpu(*gpu, options);
    return gpu;
}

GpuRef createTwin(const Gpu& original) {
    auto gpu = std::make_shared<Gpu>();
    gpu->getInstanceProcAddr = original.getInstanceProcAddr;
    gpu->messages = original.messages;
    openGpu(*gpu, {.validation = original.messenger != VK_NULL_HANDLE}, &original.properties);
    return gpu;
}

GpuRef adoptGpu(const DeviceHandles& handles, const VkDeviceCreateInfo* createdWith,
                std::shared_ptr<MemoryAllocator> allocator) {
    if (!handles.getInstanceProcAddr || !handles.instance || !handles.physicalDevice || !handles.device) {
        fail(codes::kNoDevice, "the host's 'getInstanceProcAddr', instance, physical device and device are all needed");
    }
    auto gpu = std::make_shared<Gpu>();
    static_cast<DeviceHandles&>(*gpu) = handles;
    gpu->load(handles.getInstanceProcAddr, handles.instance);
    gpu->load(handles.device);
    readProperties(*gpu);
    gpu->allocator = allocator ? std::move(allocator) : createBlockAllocator(*gpu);
    if (createdWith) {
        noteEnabled(*gpu, *createdWith);
    } else {
        const SupportedFeatures supported(*gpu);
        gpu->features.addChain(&supported.chain);
        for (const VkExtensionProperties& each : supported.extensions) gpu->features.addExtension(each.extensionName);
    }
    return gpu;
}

void check(VkResult result, std::string_view action) {
    if (result >= VK_SUCCESS) return;
    switch (result) {
        case VK_ERROR_OUT_OF_HOST_MEMORY:
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: fail(codes::kVulkanFailure, "cannot {}: out of memory", action);
        case VK_ERROR_DEVICE_LOST: fail(codes::kVulkanFailure, "cannot {}: the device is lost", action);
        case VK_ERROR_EXTENSION_NOT_PRESENT: fail(codes::kVulkanFailure, "cannot {}: an extension is missing", action);
        default: fail(codes::kVulkanFailure, "cannot {}: VkResult is {}", action, static_cast<int>(result));
    }
}

}  // namespace spvmix::runtime
