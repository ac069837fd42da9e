// Joins a pipeline to its parameters.
#include "runtime/parameters/store.h"
#include "runtime/program/compilation.h"

namespace spvmix {

using namespace runtime;

LiveProgram::LiveProgram(const Pipeline& pipeline)
    : pipeline_(pipeline), store_(std::make_unique<ParameterStore>(pipeline.state())), parameters_(*store_) {}

LiveProgram::~LiveProgram() = default;
LiveProgram::LiveProgram(LiveProgram&&) noexcept = default;
LiveProgram& LiveProgram::operator=(LiveProgram&&) noexcept = default;

Diagnostics LiveProgram::bind(Frame& frame) {
    Compilation& compilation = *pipeline_.state()->compilation;
    if (!compilation.handle()) {
        if (!compilation.isFinished()) return {makeError(codes::kPipelinePending, "the pipeline is not ready yet")};
        if (!compilation.handle()) return compilation.finish();
    }
    Diagnostics report;
    try {
        store_->bound().bind(frame.state(), &report);
    } catch (const Failure& failure) {
        report.insert(report.end(), failure.diagnostics().begin(), failure.diagnostics().end());
    }
    return report;
}

Diagnostics LiveProgram::swap(const Pipeline& pipeline) {  // NOLINT(bugprone-exception-escape): it is no std::swap.
    pipeline_ = pipeline;
    return store_->switchTo(pipeline.state());
}

}  // namespace spvmix
