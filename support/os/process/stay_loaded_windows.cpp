// Keeps the DLL that holds this file loaded. oneTBB's threads outlive every object, and would crash if `FreeLibrary`
// took their code away.
#include "support/os/win32.h"

namespace {

HMODULE self = nullptr;
[[maybe_unused]] const BOOL kIsPinned = GetModuleHandleExW(
    GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<LPCWSTR>(&self), &self);

}  // namespace
