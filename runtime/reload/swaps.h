// Makes the pipeline for new code, keeps it while an error holds it back, and hands it to the thread that draws.
#pragma once

#include <spvmix/internal/change_tracker.h>
#include <spvmix/reloader.h>

namespace spvmix::runtime {

/// The swaps that `update` applies in one step.
struct Batch {
    struct Entry {
        std::weak_ptr<LiveProgram> live;
        Pipeline pipeline;
        PipelineState state;
        Transition transition;
    };

    ReloadReport report;
    std::vector<Entry> entries;
};

/// One live program, as the thread that makes pipelines sees it.
struct Swappable {
    std::weak_ptr<LiveProgram> live;
    PipelineState state;
    Pipeline latest;        ///< The last one handed over, which may not be swapped in yet.
    Result<Pipeline> made;  ///< Of newer code, if there is any.
    tools::PendingChange hold;

    /// Counts as touched from now on, and as at fault if the device refuses `program`.
    void prepare(const Device& device, const Program& program);
    /// The time that the driver spent on the latest edit.
    ReloadReport::Milliseconds driverTime() const;
    /// Adds what was made to `batch`, unless it is held back.
    void handOver(Batch& batch);
};

}  // namespace spvmix::runtime
