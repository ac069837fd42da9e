// Stands in for vulkan-1.dll in the tests' Wine. Wine refuses a request for a layer, so this takes it out, and
// cmake/cross/under-wine turns on the host's validation layer instead. Its messages come back through Wine.
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <cstring>

#include "support/os/win32.h"

namespace {

PFN_vkVoidFunction askWine(VkInstance instance, const char* name) {
    static const auto ask = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
        reinterpret_cast<void*>(GetProcAddress(LoadLibraryW(L"winevulkan.dll"), "vkGetInstanceProcAddr")));
    return ask(instance, name);
}

VkResult createWithoutLayers(const VkInstanceCreateInfo* given, const VkAllocationCallbacks* allocator,
                             VkInstance* instance) {
    VkInstanceCreateInfo info = *given;
    info.enabledLayerCount = 0;
    return reinterpret_cast<PFN_vkCreateInstance>(askWine(nullptr, "vkCreateInstance"))(&info, allocator, instance);
}

}  // namespace

extern "C" __declspec(dllexport) PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
    return std::strcmp(name, "vkCreateInstance") == 0 ? reinterpret_cast<PFN_vkVoidFunction>(createWithoutLayers)
                                                      : askWine(instance, name);
}
