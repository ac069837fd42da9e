// Runs compilations on threads of its own, or as the host's jobs.
#pragma once

#include <spvmix/pipeline_builder.h>

#include "runtime/program/compilation.h"

namespace spvmix::runtime {

/// Any thread may call any member. It holds compilations weakly, so one that nobody wants any more is skipped.
class CompileQueue {
public:
    explicit CompileQueue(BuilderOptions options);
    /// Finishes those that are still wanted, but does not optimise them.
    ~CompileQueue();
    CompileQueue(const CompileQueue&) = delete;
    CompileQueue& operator=(const CompileQueue&) = delete;

    bool usesLibraries() const;
    /// The identity of the state's render pass, which stays the same for as long as the queue lives.
    uint64_t identify(const Device& device, const PipelineState& state);
    void push(const std::shared_ptr<Compilation>& compilation);
    size_t pendingCount() const;
    /// Helps until all are finished.
    void wait();

private:
    class Jobs;
    std::shared_ptr<Jobs> jobs_;  // The host may run a job after we are gone, which then finds nothing to do.
};

}  // namespace spvmix::runtime
