#include "runtime/reload/instances.h"

#include "runtime/program/recipe.h"

namespace spvmix::runtime {
namespace {

std::string keyOfEffectValue(const EffectValue& value);

std::string keyOfEffectParameters(const EffectParameters& parameters) {
    std::string key = "{";
    for (const std::string& name : parameters.keys())
        key += name + '=' + keyOfEffectValue(*parameters.find(name)) + ',';
    return key + '}';
}

std::string keyOfEffectValue(const EffectValue& value) {
    if (const auto* truth = value.as<bool>()) return fmt::format("{}", *truth);
    if (const auto* whole = value.as<int64_t>()) return fmt::format("{}", *whole);
    if (const auto* number = value.as<double>()) return fmt::format("{}f", *number);
    if (const auto* text = value.as<std::string>()) return '"' + *text + '"';
    if (const auto* composition = value.as<Composition>()) return toJson(*composition);
    if (const auto* parameters = value.as<EffectParameters>()) return keyOfEffectParameters(*parameters);
    const auto* list = value.as<EffectValue::List>();
    if (!list) return {};
    std::string key = "[";
    for (const EffectValue& item : *list) key += keyOfEffectValue(item) + ',';
    return key + ']';
}

}  // namespace

// Programs are compared before they share a pipeline, so only the state's part of this must be exact.
std::string instanceKeyOf(const ProgramSource& source, const PipelineState& state, uint64_t renderPassIdentity) {
    std::string key = keyOfState(state, renderPassIdentity) + keyOf(source.setPerGroup, source.supplyVertexStage);
    key += source.input + '\n' + toJson(source.composition) + source.loadOptions.pass +
           keyOfEffectParameters(source.loadOptions.parameters);
    for (const Composition::Macro& macro : source.loadOptions.macros) key += macro.name + '=' + macro.value + '\n';
    return source.hostLayout ? key + toJson(*source.hostLayout) : key;
}

std::optional<Pipeline> NewestPipelines::find(const std::string& key) const {
    const std::lock_guard lock(mutex_);
    const auto found = pipelines_.find(key);
    std::shared_ptr<const PipelineObject> held = found != pipelines_.end() ? found->second.lock() : nullptr;
    return held ? std::optional(Pipeline(std::move(held))) : std::nullopt;
}

void NewestPipelines::note(const std::string& key, const Pipeline& pipeline) {
    const std::lock_guard lock(mutex_);
    if (pipelines_.size() >= sweepAt_) {
        std::erase_if(pipelines_, [](const auto& entry) { return entry.second.expired(); });
        sweepAt_ = 2 * pipelines_.size() + 8;
    }
    pipelines_[key] = pipeline.state();
}

}  // namespace spvmix::runtime
