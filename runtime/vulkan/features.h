// A device's features and extensions, by the names that Vulkan gives them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <set>
#include <string>
#include <string_view>

namespace spvmix::runtime {

class DeviceFeatures {
public:
    void addCore(const VkPhysicalDeviceFeatures& features);
    /// Adds what a `pNext` chain of feature structures turns on. Other structures in it are passed over.
    void addChain(const void* chain);
    /// Adds the extension, and the features that come with it alone.
    void addExtension(std::string_view name);

    /// `name` is a feature, such as "shaderFloat64", or an extension.
    bool has(std::string_view name) const { return names_.contains(name); }

private:
    std::set<std::string, std::less<>> names_;
};

/// The type of VkPhysicalDevicePortabilitySubsetFeaturesKHR, which Vulkan's headers name only for beta builds.
inline constexpr auto kPortabilityFeaturesType = static_cast<VkStructureType>(1000163000);
inline constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";

}  // namespace spvmix::runtime
