#include "runtime/program/compilation.h"

#include <algorithm>

#include "runtime/program/graphics_pipeline.h"
#include "runtime/program/module_needs.h"
#include "runtime/program/point_size.h"
#include "runtime/program/ray_pipeline.h"
#include "runtime/program/unreported_features.h"

namespace spvmix::runtime {
namespace {

/// The stage that hands points to the rasteriser without the size that this device wants of it.
std::optional<Stage> stageWithoutPointSize(const Gpu& gpu, const Program& program, const PipelineState& state) {
    if (program.words().size() <= kModuleHeaderWords) return std::nullopt;
    StageNeeds last;
    bool tessellatesToPoints = false;
    for (const StageNeeds& needs : findStageNeeds(program.words())) {
        if (needs.stage > Stage::Fragment) return std::nullopt;
        if (needs.stage != Stage::Fragment && needs.stage >= last.stage) last = needs;
        tessellatesToPoints = tessellatesToPoints || needs.makesPoints;
    }
    if (last.writesPointSize) return std::nullopt;
    // Without this feature the later stages cannot write a size, and need not.
    const bool takesLaterSize = gpu.knowsFeatures && gpu.has("shaderTessellationAndGeometryPointSize");
    const bool lacksSize =
        last.stage == Stage::Vertex
            ? state.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST
            : takesLaterSize && (last.stage == Stage::Geometry ? last.emitsPoints : tessellatesToPoints);
    return lacksSize ? std::optional(last.stage) : std::nullopt;
}

Owned<VkShaderModule> createModule(const Recipe& recipe) {
    const GpuRef& gpu = recipe.pipeline.device->gpu;
    std::span<const uint32_t> words = recipe.pipeline.program.words();
    std::vector<uint32_t> sized;
    if (const std::optional<Stage> stage = stageWithoutPointSize(*gpu, recipe.pipeline.program, recipe.state)) {
        sized = withPointSize(words, *stage);
        words = sized;
    }
    const std::vector<uint32_t> trimmed = withoutUnreportedCapabilities(*gpu, words);
    if (!trimmed.empty()) words = trimmed;
    return make(gpu, gpu->vkCreateShaderModule, gpu->vkDestroyShaderModule,
                {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(), words.data()},
                "create a shader module");
}

VkPipeline compileCompute(const Recipe& recipe, const VkPipelineShaderStageCreateInfo& stage) {
    DeviceState& device = *recipe.pipeline.device;
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage,
                                     recipe.pipeline.layout.handle};
    if (recipe.state.hooks && recipe.state.hooks->compute) recipe.state.hooks->compute(info);
    VkPipeline handle = VK_NULL_HANDLE;
    const std::shared_lock lock(device.pipelineCacheMutex);
    check(device.gpu->vkCreateComputePipelines(device.gpu->device, device.pipelineCache, 1, &info, nullptr, &handle),
          "create a compute pipeline");
    return handle;
}

// A library is known by the hashes of its stages. A hook expects the create info of a whole pipeline.
bool suitsLibraries(const Recipe& recipe) {
    const std::span<const EntryPoint> entries = recipe.pipeline.program.reflection().entryPoints;
    return recipe.options.usesLibraries && recipe.pipeline.device->gpu->linksLibrariesFast && !recipe.state.hooks &&
           recipe.pipeline.layout.stages == VK_SHADER_STAGE_ALL_GRAPHICS &&
           std::ranges::none_of(entries, [](const EntryPoint& entry) { return entry.hash == 0; });
}

std::shared_ptr<PipelineLibrary> getLibrary(const Recipe& recipe, const std::string& key,
                                            std::span<const VkPipelineShaderStageCreateInfo> stages,
                                            VkGraphicsPipelineLibraryFlagsEXT parts) {
    DeviceState& device = *recipe.pipeline.device;
    auto library = device.libraries.get(key, [] { return std::make_shared<PipelineLibrary>(); });
    const std::lock_guard lock(library->mutex);
    if (!library->handle) {
        library->layout = recipe.pipeline.layout.object;
        library->handle = {device.gpu, compileGraphics(recipe, stages, parts), device.gpu->vkDestroyPipeline};
    }
    return library;
}

}  // namespace

Compilation::Compilation(Recipe recipe)
    : device_(recipe.pipeline.device),
      layout_(recipe.pipeline.layout.object),
      hooks_(recipe.state.hooks),
      recipe_(std::make_unique<Recipe>(std::move(recipe))) {}

const Diagnostics& Compilation::finish() {
    const std::lock_guard lock(mutex_);
    if (isFinished_) return errors_;
    errors_ = attempt([&] { compile(*recipe_); });
    recipe_.reset();
    handle_ = first_;
    wantsOptimising_ = errors_.empty() && !libraries_.empty() && gainsByOptimising(*device_->gpu);
    isFinished_ = true;
    return errors_;
}

void Compilation::compile(const Recipe& recipe) {
    const Reflection& reflection = recipe.pipeline.program.reflection();
    const Owned<VkShaderModule> module = createModule(recipe);
    const Specialisation constants = specialise(reflection, recipe.state);
    const VkSpecializationInfo specialisation{countOf(constants.entries), constants.entries.data(),
                                              constants.values.size() * sizeof(uint64_t), constants.values.data()};
    std::vector<std::string> names(reflection.entryPoints.size());
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    for (size_t i = 0; i < names.size(); ++i) {
        names[i] = reflection.entryPoints[i].name;
        stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                          VkShaderStageFlagBits(maskOf(reflection.entryPoints[i].stage)), module, names[i].c_str(),
                          constants.entries.empty() ? nullptr : &specialisation});
    }
    if (suitsLibraries(recipe)) {
        // The half that is seldom shared comes first, so that threads seldom wait for each other.
        libraries_.push_back(getLibrary(recipe, keyOfPixelHalf(recipe), stages,
                                        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
                                            VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT));
        libraries_.push_back(getLibrary(recipe, keyOfGeometryHalf(recipe), stages,
                                        VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                                            VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT));
        first_ = link(/*optimises=*/false);
        return;
    }
    const VkPipelineBindPoint point = recipe.pipeline.bindPoint();
    VkPipeline handle = point == VK_PIPELINE_BIND_POINT_COMPUTE ? compileCompute(recipe, stages.front())
                        : point == VK_PIPELINE_BIND_POINT_GRAPHICS
                            ? compileGraphics(recipe, stages)
                            : compileRayTracing(recipe.pipeline, recipe.state, stages);
    first_ = {device_->gpu, handle, device_->gpu->vkDestroyPipeline};
}

Owned<VkPipeline> Compilation::link(bool optimises) const {
    const std::array<VkPipeline, 2> halves{libraries_[1]->handle, libraries_[0]->handle};
    return {device_->gpu, linkLibraries(*device_, halves, layout_->handle, optimises), device_->gpu->vkDestroyPipeline};
}

void Compilation::optimise() {
    // If this fails, the first pipeline goes on serving.
    if (attempt([&] { optimised_ = link(/*optimises=*/true); }).empty()) handle_ = optimised_;
}

}  // namespace spvmix::runtime
