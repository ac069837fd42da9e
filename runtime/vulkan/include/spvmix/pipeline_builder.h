// Makes pipelines in parallel, while the caller goes on.
#pragma once

#include <spvmix/live_program.h>

#include <functional>
#include <memory>

namespace spvmix {

namespace runtime {
class CompileQueue;
}

/// Where and how a PipelineBuilder compiles.
struct BuilderOptions {
    /// How many threads of its own it may start. Zero means one for each core.
    unsigned threads = 0;
    /// If this is set, the builder has no threads. It hands each job to the host, which runs it on any thread.
    std::function<void(std::function<void()>)> runJob;
    /// On a device that links pipeline libraries quickly, a stage that programs share is compiled once. On a GPU, a
    /// later job then optimises each pipeline as a whole, and Pipeline::handle changes to the result.
    bool usesLibraries = true;
};

/// Any thread may call any member.
class PipelineBuilder {
public:
    /// Starts no thread until there is work.
    explicit PipelineBuilder(Device device, BuilderOptions options = {});
    /// Waits for the pipelines that are still held by someone.
    ~PipelineBuilder();
    PipelineBuilder(const PipelineBuilder&) = delete;
    PipelineBuilder& operator=(const PipelineBuilder&) = delete;

    /// Checks the program as Pipeline::create does, and returns a pipeline that becomes ready later. Live programs can
    /// be made of it, and their parameters set, at once. A render pass in `state` must outlive the builder.
    Result<Pipeline> add(const Program& program, const PipelineState& state = {});

    /// For a loading screen: how many pipelines are not ready yet.
    size_t pendingCount() const;
    /// Helps to compile, until all that were added are ready.
    void wait();

private:
    Device device_;
    std::unique_ptr<runtime::CompileQueue> queue_;
};

}  // namespace spvmix
