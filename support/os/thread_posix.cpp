#include <pthread.h>

#include <utility>

#include "support/os/thread.h"

namespace spvmix::ir {
namespace {

StackBounds askForStackBounds() {
#if defined(__linux__)
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
    void* lowest = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return {reinterpret_cast<uintptr_t>(lowest), size};
#elif defined(__APPLE__)
    const size_t size = pthread_get_stacksize_np(pthread_self());
    return {reinterpret_cast<uintptr_t>(pthread_get_stackaddr_np(pthread_self())) - size, size};
#else
    return {};
#endif
}

}  // namespace

StackBounds stackBounds() {
    thread_local const StackBounds bounds = askForStackBounds();
    return bounds;
}

std::error_code callOnNewThread(size_t stackBytes, void (*work)(void*), void* context) {
    // macOS takes only whole pages.
    constexpr size_t kLargestPage = size_t{64} << 10;
    std::pair call(work, context);
    const auto run = [](void* argument) -> void* {
        const auto [function, data] = *static_cast<decltype(call)*>(argument);
        function(data);
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread{};
    int error = pthread_attr_setstacksize(&attributes, (stackBytes + kLargestPage - 1) / kLargestPage * kLargestPage);
    if (error == 0) error = pthread_create(&thread, &attributes, run, &call);
    pthread_attr_destroy(&attributes);
    if (error == 0) pthread_join(thread, nullptr);
    return {error, std::generic_category()};
}

}  // namespace spvmix::ir
