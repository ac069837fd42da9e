#include <process.h>

#include <cerrno>

#include "support/os/thread.h"
#include "support/os/win32.h"

namespace spvmix::ir {

StackBounds stackBounds() {
    // Not kept, as it changes with the fiber.
    ULONG_PTR lowest = 0, highest = 0;
    GetCurrentThreadStackLimits(&lowest, &highest);
    return {lowest, highest - lowest};
}

std::error_code callOnNewThread(size_t stackBytes, void (*work)(void*), void* context) {
    std::pair call(work, context);
    const auto run = [](void* argument) -> unsigned {
        const auto [function, data] = *static_cast<decltype(call)*>(argument);
        function(data);
        return 0;
    };
    const win32::Handle thread(reinterpret_cast<HANDLE>(_beginthreadex(
        nullptr, static_cast<unsigned>(stackBytes), run, &call, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr)));
    if (!thread) return {errno, std::generic_category()};
    WaitForSingleObject(thread.get(), INFINITE);
    return {};
}

}  // namespace spvmix::ir
