// Joins a pipeline to its parameters.
#include <spvmix/transition.h>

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

Diagnostics LiveProgram::swap(const Pipeline& pipeline) {
    const Transition transition = compare(pipeline_.program().reflection(), pipeline.program().reflection());
    Renames renames;
    for (const BindingChange& binding : transition.bindings) {
        // The name of a block is no key: its members have their own.
        if (binding.change != Change::Renamed || binding.kind == BindingKind::UniformBlock) continue;
        renames.emplace(binding.name, binding.oldName);
    }
    pipeline_ = pipeline;
    return store_->switchTo(pipeline.state(), renames);
}

}  // namespace spvmix
