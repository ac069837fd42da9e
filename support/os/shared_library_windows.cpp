#include "support/os/shared_library.h"
#include "support/os/win32.h"

namespace spvmix {

void* openSharedLibrary(const char* name) {
    return LoadLibraryExW(win32::widen(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

void* findFunction(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

}  // namespace spvmix
