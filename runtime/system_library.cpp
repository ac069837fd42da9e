#include "runtime/system_library.h"

#include <initializer_list>

#include "support/os/shared_library.h"

namespace spvmix::runtime {
namespace {

void* openFirst(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (void* handle = openSharedLibrary(name)) return handle;
    }
    return nullptr;
}

}  // namespace

SystemLibrary SystemLibrary::vulkanLoader() {
    // Android's has no number.
    return SystemLibrary(openFirst({"libvulkan.so.1", "vulkan-1.dll", "libvulkan.so", "libvulkan.1.dylib"}));
}

SystemLibrary SystemLibrary::glfw() {
    return SystemLibrary(openFirst({"libglfw.so.3", "glfw3.dll", "libglfw.3.dylib"}));
}

void* SystemLibrary::addressOf(const char* function) const {
    return handle_ ? findFunction(handle_, function) : nullptr;
}

}  // namespace spvmix::runtime
