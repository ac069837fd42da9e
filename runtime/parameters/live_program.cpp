// Joins a pipeline to its parameters.
#include "runtime/parameters/store.h"

namespace spvmix {

using namespace runtime;

LiveProgram::LiveProgram(const Pipeline& pipeline)
    : pipeline_(pipeline), store_(std::make_unique<ParameterStore>(pipeline.state())), parameters_(*store_) {}

LiveProgram::~LiveProgram() = default;
LiveProgram::LiveProgram(LiveProgram&&) noexcept = default;
LiveProgram& LiveProgram::operator=(LiveProgram&&) noexcept = default;

Diagnostics LiveProgram::bind(Frame& frame) {
    return attempt([&] { store_->bound().bind(frame.state()); });
}

Diagnostics LiveProgram::swap(const Pipeline& pipeline) {  // NOLINT(bugprone-exception-escape): it is no std::swap.
    pipeline_ = pipeline;
    return store_->switchTo(pipeline.state());
}

}  // namespace spvmix
