#include "support/stack.h"

#include <exception>

#include "support/os/thread.h"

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

/// The lowest address of the stack that holds `frame`.
uintptr_t endOfStack(uintptr_t frame) {
    const StackBounds bounds = stackBounds();
    return frame - bounds.lowest < bounds.size ? bounds.lowest : frame - kFiberStackBytes * kStackScale;
}

struct ThreadCall {
    void (*work)(void*);
    void* context;
    std::exception_ptr thrown;
};

void runThreadCall(void* argument) {
    ThreadCall& call = *static_cast<ThreadCall*>(argument);
    try {
        call.work(call.context);
    } catch (...) {
        call.thrown = std::current_exception();
    }
}

}  // namespace

size_t stackScale() {
    return kStackScale;
}

bool hasStack(size_t bytes) {
    const auto frame = SPVMIX_FRAME_ADDRESS();
    return frame - endOfStack(frame) >= bytes * kStackScale;
}

StackGuard::StackGuard() : floor_(endOfStack(SPVMIX_FRAME_ADDRESS()) + kLeafStackBytes * kStackScale) {}

void runOnThread(size_t stackBytes, void (*work)(void*), void* context) {
    ThreadCall call{work, context};
    if (const std::error_code error = callOnNewThread(stackBytes * kStackScale, runThreadCall, &call))
        throw std::system_error(error, "cannot start a thread with enough stack");
    if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace spvmix::ir
