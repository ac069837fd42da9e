// What each stage is called and where it runs. Nothing else may be inferred from the order of `Stage`.
#pragma once

#include <spvmix/reflection.h>

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <optional>
#include <string_view>

namespace spvmix::ir {

constexpr StageMask maskOfAll(auto... stages) {
    return (maskOf(stages) | ... | 0U);
}

struct StageTraits {
    Stage stage;
    std::string_view name;         // In JSON and on the command line.
    std::string_view title;        // In messages, as HLSL calls it.
    std::string_view entryMethod;  // Of a mixin. Empty if a `shader` attribute marks its entry methods.
    spv::ExecutionModel model;
    StageMask earlier = 0;  // The stages whose outputs can reach it.
    bool isBeforeRasteriser = false;
    bool takesSeveralVertices = false;
    bool hasSharedMemory = false;
};

/// Each comes after its `earlier` ones.
inline constexpr auto kStages = [] {
    using enum Stage;
    return std::to_array<StageTraits>({
        {Vertex, "vertex", "vertex", "VSMain", spv::ExecutionModelVertex, 0, true},
        {TessControl, "tess_control", "hull", "HSMain", spv::ExecutionModelTessellationControl, maskOf(Vertex), true,
         true},
        {TessEval, "tess_eval", "domain", "DSMain", spv::ExecutionModelTessellationEvaluation,
         maskOfAll(Vertex, TessControl), true, true},
        {Geometry, "geometry", "geometry", "GSMain", spv::ExecutionModelGeometry,
         maskOfAll(Vertex, TessControl, TessEval), true, true},
        {Task, "task", "amplification", "ASMain", spv::ExecutionModelTaskEXT, 0, false, false, true},
        {Mesh, "mesh", "mesh", "MSMain", spv::ExecutionModelMeshEXT, 0, true, false, true},
        {Fragment, "fragment", "pixel", "PSMain", spv::ExecutionModelFragment,
         maskOfAll(Vertex, TessControl, TessEval, Geometry, Mesh)},
        {Compute, "compute", "compute", "CSMain", spv::ExecutionModelGLCompute, 0, false, false, true},
        {RayGeneration, "ray_generation", "ray generation", "", spv::ExecutionModelRayGenerationKHR},
        {AnyHit, "any_hit", "any-hit", "", spv::ExecutionModelAnyHitKHR},
        {ClosestHit, "closest_hit", "closest-hit", "", spv::ExecutionModelClosestHitKHR},
        {Miss, "miss", "miss", "", spv::ExecutionModelMissKHR},
        {Intersection, "intersection", "intersection", "", spv::ExecutionModelIntersectionKHR},
        {Callable, "callable", "callable", "", spv::ExecutionModelCallableKHR},
    });
}();

inline constexpr size_t kStageCount = kStages.size();

inline constexpr StageMask kMeshStages = maskOfAll(Stage::Task, Stage::Mesh);
/// Where derivatives can be taken. In a compute stage they need a feature that few devices have.
inline constexpr StageMask kDerivativeStages = maskOfAll(Stage::Fragment, Stage::Compute);
inline constexpr StageMask kRayStages = maskOfAll(Stage::RayGeneration, Stage::AnyHit, Stage::ClosestHit, Stage::Miss,
                                                  Stage::Intersection, Stage::Callable);

/// Whether an operation that works in the `allowed` stages works in this one. What the compute stage may do, any stage
/// with workgroups may.
constexpr bool allows(StageMask allowed, Stage stage) {
    return (allowed & (maskOf(stage) | ((maskOf(stage) & kMeshStages) != 0 ? maskOf(Stage::Compute) : 0))) != 0;
}

inline constexpr auto kRowOfStage = [] {
    std::array<size_t, kStageCount> rows{};
    for (size_t row = 0; row < kStageCount; ++row) rows.at(static_cast<size_t>(kStages[row].stage)) = row;
    return rows;
}();

/// For an array with an item for each stage: its row in `kStages`, so such an array is in pipeline order.
constexpr size_t indexOf(Stage stage) {
    return kRowOfStage[static_cast<size_t>(stage)];
}

constexpr const StageTraits& traitsOf(Stage stage) {
    return kStages[indexOf(stage)];
}

static_assert([] {
    StageMask listed = 0;
    for (const StageTraits& traits : kStages) {
        if ((traits.earlier & ~listed) != 0) return false;
        listed |= maskOf(traits.stage);
    }
    return true;
}());

/// The stages that have a property, such as `&StageTraits::hasSharedMemory`.
constexpr StageMask stagesWith(bool StageTraits::*property) {
    StageMask stages = 0;
    for (const StageTraits& traits : kStages) stages |= traits.*property ? maskOf(traits.stage) : 0;
    return stages;
}

inline constexpr StageMask kAllStages = [] {
    StageMask stages = 0;
    for (const StageTraits& traits : kStages) stages |= maskOf(traits.stage);
    return stages;
}();

/// The stage whose `column` has that value, as in `stageWhere(&StageTraits::name, "vertex")`.
template <class Column, class Value>
constexpr std::optional<Stage> stageWhere(Column StageTraits::*column, const Value& value) {
    for (const StageTraits& traits : kStages) {
        if (traits.*column == value) return traits.stage;
    }
    return std::nullopt;
}

}  // namespace spvmix::ir
