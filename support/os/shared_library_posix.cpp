#include <dlfcn.h>

#include "support/os/shared_library.h"

namespace spvmix {

void* openSharedLibrary(const char* name) {
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void* findFunction(void* library, const char* name) {
    return dlsym(library, name);
}

}  // namespace spvmix
