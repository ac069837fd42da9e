// The public face of a CompileQueue.
#include "runtime/program/compile_queue.h"

namespace spvmix {

using namespace runtime;

PipelineBuilder::PipelineBuilder(Device device, BuilderOptions options)
    : device_(std::move(device)), queue_(std::make_unique<CompileQueue>(std::move(options))) {}

PipelineBuilder::~PipelineBuilder() = default;

Result<Pipeline> PipelineBuilder::add(const Program& program, const PipelineState& state) {
    return attemptResult([&] {
        Pipeline pipeline = startPipeline(
            device_, program, state,
            {.usesLibraries = queue_->usesLibraries(), .renderPassIdentity = queue_->identify(device_, state)});
        queue_->push(pipeline.state()->compilation);
        return pipeline;
    });
}

size_t PipelineBuilder::pendingCount() const {
    return queue_->pendingCount();
}

void PipelineBuilder::wait() {
    queue_->wait();
}

}  // namespace spvmix
