// What std::thread does not tell or take: where a stack lies, and how large it shall be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <system_error>

namespace spvmix::ir {

struct StackBounds {
    uintptr_t lowest = 0;
    size_t size = 0;  ///< 0 if the system does not tell.
};

/// Those of the calling thread.
StackBounds stackBounds();

/// Returns when `work(context)` has, which must not throw.
std::error_code callOnNewThread(size_t stackBytes, void (*work)(void*), void* context);

}  // namespace spvmix::ir
