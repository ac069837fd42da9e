#include "runtime/system_library.h"

#include <dlfcn.h>

#include <initializer_list>

namespace spvmix::runtime {
namespace {

void* openFirst(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (void* handle = dlopen(name, RTLD_NOW | RTLD_LOCAL)) return handle;
    }
    return nullptr;
}

}  // namespace

SystemLibrary SystemLibrary::vulkanLoader() {
    return SystemLibrary(openFirst({"libvulkan.so.1", "libvulkan.1.dylib"}));
}

SystemLibrary SystemLibrary::glfw() {
    return SystemLibrary(openFirst({"libglfw.so.3", "libglfw.3.dylib"}));
}

void* SystemLibrary::addressOf(const char* function) const {
    return handle_ ? dlsym(handle_, function) : nullptr;
}

}  // namespace spvmix::runtime
