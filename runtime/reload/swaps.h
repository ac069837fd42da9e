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
        ReloadReport::Swap swap;  ///< Without its program.
    };

    ReloadReport report;
    std::vector<Entry> entries;
};

/// One live program, as the thread that makes pipelines sees it.
struct Swappable {
    std::weak_ptr<LiveProgram> live;
    PipelineState state;
    uint64_t renderPassIdentity = 0;
    Pipeline latest;        ///< The last one handed over, which may not be swapped in yet.
    Result<Pipeline> made;  ///< Of newer code, if there is any.
    tools::PendingChange hold;
    ReloadReport::Milliseconds waited{};

    /// Takes a pipeline that need not be ready. Counts as touched from now on, and as at fault if there is none.
    void prepare(Result<Pipeline> started);
    /// Waits for the driver. Counts as at fault if that refuses the pipeline.
    void finish();
    /// The time that the driver spent on the latest edit.
    ReloadReport::Milliseconds driverTime() const;
    /// Adds what was made to `batch`, unless it is held back.
    void handOver(Batch& batch);
};

/// Makes a live program that holds the identity of its render pass, as the host must keep the pass for that long.
/// `onDrop` is called when the program has gone.
std::shared_ptr<LiveProgram> createLiveProgram(
    const Pipeline& pipeline, std::shared_ptr<const uint64_t> renderPassIdentity, std::function<void()> onDrop = [] {});

}  // namespace spvmix::runtime
