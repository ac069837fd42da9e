#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/stack.h"

namespace spvmix {

/// Calls `work(context)` on the calling thread and on oneTBB's, on `threads` at most, and waits for all calls.
void runOnThreads(size_t threads, void (*work)(void*), void* context);

/// Calls `body(i)` for each `i` below `count`, on at most `threads` threads, or on one for each core if that is 0.
/// `body` has stack enough to compile, and must not throw. The hand-overs use atomics of our own, which ThreadSanitizer
/// sees where it cannot see oneTBB's.
template <class Body>
void forEachInParallel(size_t count, uint32_t threads, const Body& body) {
    struct Job {
        std::atomic<size_t> next;
        std::atomic<size_t> finished;
        size_t count;
        const Body& body;
    } job{0, 0, count, body};
    const auto work = [](void* context) {
        Job& shared = *static_cast<Job*>(context);
        if (shared.next.load() < shared.count) {
            ir::withStack(ir::kCompilerStackBytes, [&] {
                for (size_t i = shared.next++; i < shared.count; i = shared.next++) shared.body(i);
            });
        }
        ++shared.finished;
    };
    job.next.store(0);
    if (count < 2 || threads == 1) {
        work(&job);
    } else {
        runOnThreads(threads == 0 || threads > count ? count : threads, work, &job);
    }
    (void)job.finished.load();
}

}  // namespace spvmix
