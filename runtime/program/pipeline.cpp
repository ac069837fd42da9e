// Checks a program against its device and state, and finds or starts its compilation.
#include "runtime/program/pipeline.h"

#include <algorithm>

#include "runtime/program/compilation.h"
#include "runtime/program/device_check.h"
#include "runtime/program/graphics_pipeline.h"

namespace spvmix::runtime {
namespace {

// A stage's hash knows the locations of its inputs, but not which attributes feed them.
bool canReuse(const PipelineObject& previous, const Recipe& next) {
    const Reflection& before = previous.program.reflection();
    const Reflection& after = next.pipeline.program.reflection();
    // Such a program can lose one of a stage's several entry points, which no hash shows.
    if (next.pipeline.bindPoint() == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) return false;
    const auto isFedAlike = [](const Varying& a, const Varying& b) {
        return a.semantic == b.semantic && a.location == b.location;
    };
    return changedStages(before, after) == 0 && passStateOf(before, next.state) == passStateOf(after, next.state) &&
           previous.layout.object == next.pipeline.layout.object &&
           std::ranges::equal(before.vertexInputs, after.vertexInputs, isFedAlike);
}

}  // namespace

Pipeline startPipeline(const Device& device, const Program& program, const PipelineState& state,
                       const StartOptions& options) {
    DeviceState& shared = *device.state();
    const Reflection& reflection = program.reflection();
    const bool draws = !findStage(reflection, Stage::Compute) && !findStage(reflection, Stage::RayGeneration);
    if (draws) checkDrawable(*shared.gpu, reflection, state);
    checkFitsDevice(*shared.gpu, program, state.unsizedArrayLength);
    Recipe recipe{
        {device.state(), program, state.immutableSamplers, createLayout(shared, program, state)}, state, options};
    recipe.options.previous = nullptr;
    if (state.renderPass && options.renderPassIdentity == 0) recipe.options.renderPassIdentity = shared.newIdentity();
    recipe.input = matchAttributes(recipe.pipeline, state);
    if (draws) recipe.fixed = chooseFixedFunctions(*shared.gpu, reflection, state);

    auto pipeline = std::make_shared<PipelineObject>(recipe.pipeline);
    if (options.previous && canReuse(*options.previous->state(), recipe)) {
        pipeline->compilation = options.previous->state()->compilation;
    } else {
        const std::string key = keyOfWhole(recipe);
        pipeline->compilation =
            shared.compilations.get(key, [&] { return std::make_shared<Compilation>(std::move(recipe)); });
    }
    return Pipeline(std::move(pipeline));
}

Pipeline shareCompilation(const Pipeline& compiled, const Program& program, const PipelineState& state) {
    auto pipeline = std::make_shared<PipelineObject>(*compiled.state());
    pipeline->layout = createLayout(*pipeline->device, program, state);
    pipeline->program = program;
    return Pipeline(std::move(pipeline));
}

std::shared_ptr<const uint64_t> identifyRenderPass(const Device& device, const PipelineState& state) {
    DeviceState& shared = *device.state();
    return shared.renderPassIdentities.get(keyOf(state.renderPass), [&] {
        return std::make_shared<uint64_t>(state.renderPass ? shared.newIdentity() : 0);
    });
}

StageMask changedStages(const Reflection& before, const Reflection& after) {
    StageMask changed = 0;
    for (const EntryPoint& entry : before.entryPoints) {
        if (!findStage(after, entry.stage)) changed |= maskOf(entry.stage);
    }
    for (const EntryPoint& entry : after.entryPoints) {
        const EntryPoint* old = findStage(before, entry.stage);
        if (!old || old->hash != entry.hash || entry.hash == 0) changed |= maskOf(entry.stage);
    }
    return changed;
}

const EntryPoint* findStage(const Reflection& reflection, Stage stage) {
    for (const EntryPoint& entry : reflection.entryPoints) {
        if (entry.stage == stage) return &entry;
    }
    return nullptr;
}

uint32_t locationCount(const ValueType& type) {
    uint32_t count = type.rows;
    for (const ArrayDimension& dimension : type.dimensions) count *= dimension.count;
    return count;
}

}  // namespace spvmix::runtime

namespace spvmix {

using namespace runtime;

Result<Pipeline> Pipeline::create(const Device& device, const Program& program, const PipelineState& state,
                                  const Pipeline* previous) {
    return attemptResult([&] {
        Pipeline pipeline = startPipeline(device, program, state, {.previous = previous});
        require(pipeline.wait());
        return pipeline;
    });
}

const Program& Pipeline::program() const {
    return state_->program;
}

VkPipeline Pipeline::handle() const {
    return state_->compilation->handle();
}

VkPipelineLayout Pipeline::layout() const {
    return state_->layout.handle;
}

VkDescriptorSetLayout Pipeline::setLayout(uint32_t number) const {
    return number < state_->layout.sets.size() ? state_->layout.sets[number].handle : VK_NULL_HANDLE;
}

VkShaderStageFlags Pipeline::layoutStages() const {
    return state_->layout.stages;
}

bool Pipeline::isReady() const {
    return state_->compilation->isFinished();
}

Diagnostics Pipeline::wait() const {
    return state_->compilation->finish();
}

}  // namespace spvmix
