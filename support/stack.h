// Room for recursion. A host's thread may have as little as 256 KiB of stack, so work that needs more than is left
// continues on a new thread while the caller waits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#ifdef _MSC_VER
#include <intrin.h>
#define SPVMIX_FRAME_ADDRESS() reinterpret_cast<uintptr_t>(_AddressOfReturnAddress())
#else
#define SPVMIX_FRAME_ADDRESS() reinterpret_cast<uintptr_t>(__builtin_frame_address(0))
#endif

namespace spvmix::ir {

/// Enough to parse, check and lower any source within the limits. The 8 MiB of a thread on Linux suffice.
inline constexpr size_t kCompilerStackBytes = size_t{6} << 20;
/// Enough for a plain walk over a chain of bases, of slots or of calls.
inline constexpr size_t kWalkStackBytes = size_t{2} << 20;

/// Sizes in this file are those of an optimised build. Other builds multiply them by this.
size_t stackScale();

/// Whether the calling thread has that much stack left.
bool hasStack(size_t bytes);

/// Calls `work(context)` on a new thread with that much stack, waits for it, and passes on what it throws.
/// Throws `std::system_error` if the thread cannot be started.
void runOnThread(size_t stackBytes, void (*work)(void*), void* context);

/// Returns `work()`, called on a new thread that has `bytes` of stack for it, and a compiler's share to spare.
template <class Work>
auto onNewStack(size_t bytes, Work work) {
    using Value = std::invoke_result_t<Work>;
    if constexpr (std::is_void_v<Value>) {
        runOnThread(
            bytes + kCompilerStackBytes, [](void* context) { (*static_cast<Work*>(context))(); }, &work);
    } else {
        std::optional<Value> value;
        onNewStack(bytes, [&] { value.emplace(work()); });
        return std::move(*value);
    }
}

/// Returns `work()`, called with at least `bytes` of stack: on this thread if it has them.
template <class Work>
auto withStack(size_t bytes, const Work& work) {
    return hasStack(bytes) ? work() : onNewStack(bytes, work);
}

/// For a recursion that is mostly shallow, and too hot for a call of `hasStack`. Each level starts with
///
///     if (guard.isLow()) return guard.extend([&] { return thisFunction(arguments); });
class StackGuard {
public:
    /// For use on the calling thread.
    StackGuard();

    [[gnu::always_inline]] bool isLow() const { return SPVMIX_FRAME_ADDRESS() < floor_; }

    template <class Work>
    [[gnu::noinline, gnu::cold]] auto extend(Work work) {
        return onNewStack(kCompilerStackBytes, [&] {
            const Restorer restorer{floor_, std::exchange(floor_, StackGuard().floor_)};
            return work();
        });
    }

private:
    struct Restorer {
        uintptr_t& place;
        uintptr_t value;

        ~Restorer() { place = value; }
    };

    uintptr_t floor_;  // What lies below is kept for the calls that do not recurse.
};

}  // namespace spvmix::ir
