// Carries finished pipelines to the render thread, in order, by way of a rehearsal where the driver needs one.
// Edits can come faster than rehearsals end, so all that came during one share the next and are swapped together.
#pragma once

#include <condition_variable>
#include <future>
#include <mutex>

#include "runtime/reload/swaps.h"

namespace spvmix::runtime {

class BatchQueue {
public:
    explicit BatchQueue(Device device);

    /// Queues a batch. Any thread may call this.
    void push(Batch batch);

    /// `update` and `waitForReport` implement the Reloader's members of those names.
    std::vector<ReloadReport> update();
    bool waitForReport(std::chrono::milliseconds timeout);

private:
    struct Rehearsed {
        Diagnostics warnings;
        ReloadReport::Milliseconds time;
    };

    /// Unless a rehearsal is under way, takes over what was pushed. Moves what may be swapped to `ready_`. Never waits.
    void advance();
    void startRehearsal();

    const Device device_;
    const bool rehearses_;

    std::mutex mutex_;
    std::condition_variable signal_;
    std::vector<Batch> pushed_;

    // The render thread's own.
    std::vector<Batch> waiting_;
    std::future<Rehearsed> rehearsal_;  // Of all of those.
    std::vector<Batch> ready_;
};

}  // namespace spvmix::runtime
