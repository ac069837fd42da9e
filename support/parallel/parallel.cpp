// The one file that includes oneTBB.
#include "support/parallel/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

namespace spvmix {

void runOnThreads(size_t threads, void (*work)(void*), void* context) {
    // With its usual 4 MiB, each of oneTBB's threads would start another to compile on. Of all requests in a process,
    // the largest counts.
    static const tbb::global_control stacks(tbb::global_control::thread_stack_size,
                                            (ir::kCompilerStackBytes + (1 << 20)) * ir::stackScale());
    // Isolated, so that a caller that is a task of the host does not pick up the host's other tasks while it waits.
    tbb::this_task_arena::isolate([&] {
        const size_t count = std::min<size_t>(threads, tbb::this_task_arena::max_concurrency());
        tbb::task_group group;
        for (size_t i = 1; i < count; ++i) group.run([work, context] { work(context); });
        work(context);
        group.wait();
    });
}

}  // namespace spvmix
