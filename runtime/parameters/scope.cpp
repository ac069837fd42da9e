#include "runtime/parameters/scope.h"

#include <algorithm>

namespace spvmix::runtime {
namespace {

/// A copy that keeps neither the driver's pipeline nor the signatures alive, which tell when a layout is out of use.
std::shared_ptr<const PipelineObject> layoutOnly(const PipelineObject& pipeline) {
    auto copy = std::make_shared<PipelineObject>(pipeline);
    copy->compilation = nullptr;
    copy->layout.pushConstants.signature = nullptr;
    for (LayoutPart& set : copy->layout.sets) set.signature = nullptr;
    return copy;
}

}  // namespace

bool ScopeState::serves(uint32_t number, const LayoutPart& part) const {
    if (set_) return *set_ == number;
    if (part.onlyGroup != 0) return part.onlyGroup == group_.hash;
    if (std::find(part.groups.begin(), part.groups.end(), group_.text) == part.groups.end()) return false;
    fail(codes::kSetMismatch,
         "the scope's group '{}' shares set {} with '{}'; link with 'setPerGroup', or make a scope for the set",
         group_.text, number, part.groups[part.groups[0] == group_.text ? 1 : 0]);
}

BoundValues* ScopeState::valuesFor(const PipelineObject& pipeline, uint32_t number, const Renames& renames,
                                   Diagnostics& warnings) {
    if (pipeline.device != device_.state())
        fail(codes::kSetMismatch, "the scope belongs to another device than the program");
    const LayoutPart& part = number == kPushConstantPart ? pipeline.layout.pushConstants : pipeline.layout.sets[number];
    const std::lock_guard lock(shared_->mutex);
    if (BoundValues* known = store_.findLayout(part.signature)) return known;
    BoundValues& added = store_.addLayout(BoundValues(layoutOnly(pipeline), number), part.signature, renames, warnings);
    added.share(shared_);
    return &added;
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

ParameterScope::ParameterScope(const Device& device, std::string_view group)
    : state_(std::make_shared<ScopeState>(device, group, std::nullopt)) {}

ParameterScope::ParameterScope(const Device& device, uint32_t set)
    : state_(std::make_shared<ScopeState>(device, "", set)) {}

Parameters& ParameterScope::parameters() const {
    return state_->parameters();
}

void Frame::use(const ParameterScope& scope) {
    std::erase_if(state_->scopes, [&](const UsedScope& used) { return used.scope->isFor(*scope.state()); });
    state_->scopes.push_back({scope.state()});
    state_->forgetSources();
}

void Frame::stopUsing(const ParameterScope& scope) {
    std::erase_if(state_->scopes, [&](const UsedScope& used) { return used.scope == scope.state(); });
    state_->forgetSources();
}

}  // namespace spvmix
