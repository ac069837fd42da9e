// Libraries that are opened at run time.
#pragma once

namespace spvmix {

/// Searches the system's folders, and on Windows the program's. Returns null if there is no such library.
void* openSharedLibrary(const char* name);
/// Returns null if the library lacks it.
void* findFunction(void* library, const char* name);

}  // namespace spvmix
