#include "support/stack.h"

#include <pthread.h>

#include <exception>
#include <system_error>

namespace spvmix::ir {
namespace {

#if defined(__has_feature)
#define SPVMIX_HAS_FEATURE(name) __has_feature(name)
#else
#define SPVMIX_HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || SPVMIX_HAS_FEATURE(address_sanitizer)
constexpr size_t kStackScale = 8;
#elif defined(__OPTIMIZE__)
constexpr size_t kStackScale = 1;
#else
constexpr size_t kStackScale = 4;
#endif

constexpr size_t kLeafStackBytes = size_t{64} << 10;
/// The system does not know the stack of a host's fiber. It is taken to have this much left.
constexpr size_t kFiberStackBytes = size_t{128} << 10;

struct StackBounds {
    uintptr_t lowest = 0;
    size_t size = 0;
};

StackBounds askForStackBounds() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
    void* lowest = nullptr;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return {reinterpret_cast<uintptr_t>(lowest), size};
}

/// The lowest address of the stack that holds `frame`.
uintptr_t endOfStack(uintptr_t frame) {
    thread_local const StackBounds bounds = askForStackBounds();
    return frame - bounds.lowest < bounds.size ? bounds.lowest : frame - kFiberStackBytes * kStackScale;
}

struct ThreadCall {
    void (*work)(void*);
    void* context;
    std::exception_ptr thrown;
};

void* runThreadCall(void* argument) {
    ThreadCall& call = *static_cast<ThreadCall*>(argument);
    try {
        call.work(call.context);
    } catch (...) {
        call.thrown = std::current_exception();
    }
    return nullptr;
}

}  // namespace

size_t stackScale() {
    return kStackScale;
}

bool hasStack(size_t bytes) {
    const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    return frame - endOfStack(frame) >= bytes * kStackScale;
}

StackGuard::StackGuard()
    : floor_(endOfStack(reinterpret_cast<uintptr_t>(__builtin_frame_address(0))) + kLeafStackBytes * kStackScale) {}

void runOnThread(size_t stackBytes, void (*work)(void*), void* context) {
    ThreadCall call{work, context};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread{};
    int error = pthread_attr_setstacksize(&attributes, stackBytes * kStackScale);
    if (error == 0) error = pthread_create(&thread, &attributes, runThreadCall, &call);
    pthread_attr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread with enough stack");
    pthread_join(thread, nullptr);
    if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace spvmix::ir
