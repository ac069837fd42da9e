#include "runtime/program/ray_pipeline.h"

#include <algorithm>

#include "ir/types/stage_traits.h"

namespace spvmix::runtime {
namespace {

/// Deep enough for reflections with shadows. Each level costs the driver stack memory.
constexpr uint32_t kRecursionDepth = 4;

uint32_t shaderNamed(std::span<const EntryPoint> entries, std::string_view name, Stage stage) {
    if (name.empty()) return VK_SHADER_UNUSED_KHR;
    for (uint32_t i = 0; i < entries.size(); ++i)
        if (entries[i].stage == stage && entries[i].name == name) return i;
    fail(codes::kPipelineMismatch, "the program has no {} shader '{}'", ir::traitsOf(stage).title, name);
}

}  // namespace

std::vector<HitGroup> hitGroupsOf(const Reflection& reflection, const PipelineState& state) {
    std::vector<HitGroup> groups = state.hitGroups;
    for (const EntryPoint& entry : reflection.entryPoints)
        if (state.hitGroups.empty() && entry.stage == Stage::ClosestHit) groups.push_back({std::string(entry.name)});
    return groups;
}

VkPipeline compileRayTracing(const PipelineObject& pipeline, const PipelineState& state,
                             std::span<const VkPipelineShaderStageCreateInfo> stages) {
    constexpr VkStructureType kGroup = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR;
    constexpr uint32_t kUnused = VK_SHADER_UNUSED_KHR;
    const Gpu& gpu = *pipeline.device->gpu;
    const std::span<const EntryPoint> entries = pipeline.program.reflection().entryPoints;
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
    for (uint32_t i = 0; i < entries.size(); ++i) {
        const StageMask stage = maskOf(entries[i].stage);
        if ((stage & ir::kRayStages) == 0)
            fail(codes::kPipelineMismatch, "'{}' cannot be part of a ray-tracing pipeline", entries[i].name);
        if ((stage & ir::maskOfAll(Stage::RayGeneration, Stage::Miss, Stage::Callable)) != 0)
            groups.push_back(
                {kGroup, nullptr, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, i, kUnused, kUnused, kUnused});
    }
    for (const HitGroup& group : hitGroupsOf(pipeline.program.reflection(), state)) {
        groups.push_back({kGroup, nullptr,
                          group.intersection.empty() ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                                     : VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR,
                          kUnused, shaderNamed(entries, group.closestHit, Stage::ClosestHit),
                          shaderNamed(entries, group.anyHit, Stage::AnyHit),
                          shaderNamed(entries, group.intersection, Stage::Intersection)});
    }
    VkRayTracingPipelineCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = countOf(stages),
        .pStages = stages.data(),
        .groupCount = countOf(groups),
        .pGroups = groups.data(),
        .maxPipelineRayRecursionDepth = std::min(kRecursionDepth, rayTracingLimits(gpu).maxRayRecursionDepth),
        .layout = pipeline.layout.handle};
    if (state.hooks && state.hooks->rayTracing) state.hooks->rayTracing(info);
    VkPipeline handle = VK_NULL_HANDLE;
    const std::shared_lock lock(pipeline.device->pipelineCacheMutex);
    check(gpu.vkCreateRayTracingPipelinesKHR(gpu.device, VK_NULL_HANDLE, pipeline.device->pipelineCache, 1, &info,
                                             nullptr, &handle),
          "create a ray-tracing pipeline");
    return handle;
}

VkPhysicalDeviceRayTracingPipelinePropertiesKHR rayTracingLimits(const Gpu& gpu) {
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR limits{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR};
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
    gpu.vkGetPhysicalDeviceProperties2(gpu.physicalDevice, &all);
    return limits;
}

}  // namespace spvmix::runtime
