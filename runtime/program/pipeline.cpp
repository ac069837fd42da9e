// Has the driver compile a program.
#include "runtime/program/pipeline.h"

#include <algorithm>
#include <optional>

#include "ir/types/constant.h"
#include "ir/types/scalar_traits.h"
#include "runtime/program/device_check.h"
#include "runtime/program/fixed_functions.h"
#include "runtime/program/module_needs.h"
#include "runtime/program/point_size.h"
#include "runtime/program/ray_pipeline.h"
#include "runtime/program/unreported_features.h"
#include "runtime/vulkan/formats.h"

namespace spvmix::runtime {
namespace {

struct Topology {
    VkPrimitiveTopology vulkan;
    uint32_t vertices;
};

Topology defaultTopology(const Reflection& reflection) {
    if (const EntryPoint* hull = findStage(reflection, Stage::TessControl)) {
        return {VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, hull->inputControlPoints};
    }
    const EntryPoint* geometry = findStage(reflection, Stage::Geometry);
    switch (geometry ? geometry->inputPrimitive : Primitive::Triangles) {
        case Primitive::Points: return {VK_PRIMITIVE_TOPOLOGY_POINT_LIST, 1};
        case Primitive::Lines: return {VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 2};
        case Primitive::LinesWithAdjacency: return {VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY, 4};
        case Primitive::TrianglesWithAdjacency: return {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY, 6};
        default: return {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 3};
    }
}

void checkDrawable(const Gpu& gpu, const Reflection& reflection, const PipelineState& state) {
    if (!findStage(reflection, Stage::Vertex) && !findStage(reflection, Stage::Mesh))
        fail(codes::kPipelineMismatch, "the program has no vertex stage");
    const uint32_t mostTargets = gpu.properties.limits.maxColorAttachments;
    if (state.colourTargets.size() > mostTargets) {
        fail(codes::kDeviceLimit, "the pipeline state has {} colour targets, but the device has {}",
             state.colourTargets.size(), mostTargets);
    }
    if (state.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN) gpu.needInFull("triangleFans", "a triangle fan");
}

struct VertexInput {
    std::vector<VkVertexInputBindingDescription> bindings;
    std::vector<VkVertexInputAttributeDescription> attributes;
};

VertexAttribute findAttribute(const PipelineState& state, const Varying& input, uint32_t zeroBinding) {
    const Format& wide = wideFormat(input.type.scalar);
    if (ir::traitsOf(input.type.scalar).bytes == 8) {
        fail(codes::kMissingAttribute, "the vertex attribute '{}' cannot be a {}", input.semantic,
             ir::traitsOf(input.type.scalar).name);
    }
    for (const VertexAttribute& attribute : state.vertexAttributes) {
        if (attribute.semantic != input.semantic) continue;
        const Format* format = findFormat(attribute.format);
        if (!format || format->scalar() == wide.scalar()) return attribute;
        if (state.zeroMissingAttributes) break;
        fail(codes::kMissingAttribute, "the program reads '{}' as '{}', but the mesh has it as '{}'", input.semantic,
             toText(input.type), toText(ValueType{.scalar = format->scalar()}));
    }
    if (state.zeroMissingAttributes) return {.format = wide.vulkan, .binding = zeroBinding};
    fail(codes::kMissingAttribute, "the program reads '{}', which the mesh does not have", input.semantic);
}

VertexInput matchAttributes(PipelineObject& pipeline, const PipelineState& state) {
    constexpr size_t kZeroSize = 1024;
    VertexInput result{state.vertexBindings};
    uint32_t& zeroBinding = pipeline.zeroAttributeBinding;
    for (const auto& binding : state.vertexBindings) zeroBinding = std::max(zeroBinding, binding.binding + 1);
    for (const Varying& input : pipeline.program.reflection().vertexInputs) {
        const VertexAttribute attribute = findAttribute(state, input, zeroBinding);
        if ((pipeline.device->gpu->formatProperties(attribute.format).bufferFeatures &
             VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) == 0) {
            fail(codes::kDeviceLimit, "the device has no vertex attributes of VkFormat {}, which '{}' is",
                 static_cast<int>(attribute.format), input.semantic);
        }
        const Format* format = findFormat(attribute.format);
        for (uint32_t row = 0; row < locationCount(input.type); ++row) {
            result.attributes.push_back({input.location + row, attribute.binding, attribute.format,
                                         attribute.offset + row * (format ? format->texelSize : 0)});
        }
        if (attribute.binding != zeroBinding || pipeline.zeroAttributes) continue;
        pipeline.zeroAttributes =
            pipeline.device->placeholderBuffers.get({}, [&] { return createBuffer(pipeline.device->gpu, kZeroSize); });
        result.bindings.push_back({zeroBinding, 0, VK_VERTEX_INPUT_RATE_VERTEX});
    }
    return result;
}

using StageInfos = std::vector<VkPipelineShaderStageCreateInfo>;

VkPipeline compileGraphics(const PipelineObject& pipeline, const PipelineState& state, const VertexInput& input,
                           const StageInfos& stages) {
    const Reflection& reflection = pipeline.program.reflection();
    const Topology topology = defaultTopology(reflection);
    const bool hasPatches = topology.vulkan == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    const Gpu& gpu = *pipeline.device->gpu;
    const auto [raster, depth, blends] = chooseFixedFunctions(gpu, reflection, state);
    std::vector<VkFormat> formats;
    formats.reserve(state.colourTargets.size());
    for (const ColourTarget& target : state.colourTargets) formats.push_back(target.format);
    constexpr std::array kDynamic{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};

    // clang-format off
    const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr, 0, countOf(input.bindings), input.bindings.data(), countOf(input.attributes), input.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        nullptr, 0, hasPatches ? topology.vulkan : state.topology.value_or(topology.vulkan)};
    const VkPipelineTessellationStateCreateInfo patches{VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        nullptr, 0, topology.vertices};
    const VkPipelineViewportStateCreateInfo viewport{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr, 0, 1, nullptr, 1};
    const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        nullptr, 0, state.samples};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = countOf(blends), .pAttachments = blends.data()};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        nullptr, 0, countOf(kDynamic), kDynamic.data()};
    const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        nullptr, 0, countOf(formats), formats.data(), state.depthFormat, state.stencilFormat};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        state.renderPass ? nullptr : &rendering, 0, countOf(stages), stages.data(), &vertices, &assembly,
        hasPatches ? &patches : nullptr, &viewport, &raster, &samples, &depth, &blend, &dynamic,
        pipeline.layout.handle, state.renderPass, state.subpass};
    // clang-format on

    VkPipeline handle = VK_NULL_HANDLE;
    check(gpu.vkCreateGraphicsPipelines(gpu.device, pipeline.device->pipelineCache, 1, &info, nullptr, &handle),
          "create a graphics pipeline");
    return handle;
}

VkPipeline compileCompute(const PipelineObject& pipeline, const StageInfos& stages) {
    const Gpu& gpu = *pipeline.device->gpu;
    const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stages.front(),
                                           pipeline.layout.handle};
    VkPipeline handle = VK_NULL_HANDLE;
    check(gpu.vkCreateComputePipelines(gpu.device, pipeline.device->pipelineCache, 1, &info, nullptr, &handle),
          "create a compute pipeline");
    return handle;
}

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

struct Specialisation {
    std::vector<VkSpecializationMapEntry> entries;
    std::vector<uint64_t> values;
};

Specialisation specialise(const Reflection& reflection, const PipelineState& state) {
    Specialisation result;
    for (const SpecialisationConstant& constant : reflection.specialisationConstants) {
        const auto given = state.constants.find(constant.key);
        const auto hasSameId = [&](const VkSpecializationMapEntry& entry) { return entry.constantID == constant.id; };
        if (given == state.constants.end() || std::any_of(result.entries.begin(), result.entries.end(), hasSameId))
            continue;
        const size_t size = constant.scalar == Scalar::Bool ? sizeof(VkBool32) : ir::traitsOf(constant.scalar).bytes;
        result.entries.push_back({constant.id, countOf(result.values) * uint32_t{sizeof(uint64_t)}, size});
        result.values.push_back(ir::numberToLane(constant.scalar, given->second));
    }
    return result;
}

void compile(PipelineObject& pipeline, const PipelineState& state, const VertexInput& input) {
    const auto start = std::chrono::steady_clock::now();
    const GpuRef& gpu = pipeline.device->gpu;
    std::span<const uint32_t> words = pipeline.program.words();
    std::vector<uint32_t> sized;
    if (const std::optional<Stage> stage = stageWithoutPointSize(*gpu, pipeline.program, state)) {
        sized = withPointSize(words, *stage);
        words = sized;
    }
    const std::vector<uint32_t> trimmed = withoutUnreportedCapabilities(*gpu, words);
    if (!trimmed.empty()) words = trimmed;
    const Owned<VkShaderModule> module =
        make(gpu, gpu->vkCreateShaderModule, gpu->vkDestroyShaderModule,
             {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size_bytes(), words.data()},
             "create a shader module");
    const std::span<const EntryPoint> entries = pipeline.program.reflection().entryPoints;
    std::vector<std::string> names(entries.size());
    const Specialisation constants = specialise(pipeline.program.reflection(), state);
    const VkSpecializationInfo specialisation{countOf(constants.entries), constants.entries.data(),
                                              constants.values.size() * sizeof(uint64_t), constants.values.data()};
    StageInfos stages;
    for (size_t i = 0; i < entries.size(); ++i) {
        names[i] = entries[i].name;
        stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                          VkShaderStageFlagBits(maskOf(entries[i].stage)), module, names[i].c_str(),
                          constants.entries.empty() ? nullptr : &specialisation});
    }
    VkPipeline handle = pipeline.bindPoint() == VK_PIPELINE_BIND_POINT_COMPUTE ? compileCompute(pipeline, stages)
                        : pipeline.bindPoint() == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR
                            ? compileRayTracing(pipeline, state, stages)
                            : compileGraphics(pipeline, state, input, stages);
    pipeline.handle = std::make_shared<Owned<VkPipeline>>(gpu, handle, gpu->vkDestroyPipeline);
    pipeline.driverTime = std::chrono::steady_clock::now() - start;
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

// A stage's hash knows the locations of its inputs, but not which attributes feed them.
bool canReuse(const PipelineObject& previous, const PipelineObject& next) {
    const auto before = previous.program.reflection().vertexInputs;
    const auto after = next.program.reflection().vertexInputs;
    // Such a program can lose one of a stage's several entry points, which no hash shows.
    if (next.bindPoint() == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) return false;
    return next.changedStages == 0 && !next.changedState && previous.layout.sets == next.layout.sets &&
           previous.layout.pushSize == next.layout.pushSize &&
           std::equal(before.begin(), before.end(), after.begin(), after.end(), [](const Varying& a, const Varying& b) {
               return a.semantic == b.semantic && a.location == b.location;
           });
}

}  // namespace

const EntryPoint* findStage(const Reflection& reflection, Stage stage) {
    for (const EntryPoint& entry : reflection.entryPoints) {
        if (entry.stage == stage) return &entry;
    }
    return nullptr;
}

uint32_t verticesPerPrimitive(const Reflection& reflection) {
    return defaultTopology(reflection).vertices;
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
        const Reflection& reflection = program.reflection();
        if (!findStage(reflection, Stage::Compute) && !findStage(reflection, Stage::RayGeneration))
            checkDrawable(*device.state()->gpu, reflection, state);
        checkFitsDevice(*device.state()->gpu, program, state.unsizedArrayLength);
        auto pipeline = std::make_shared<PipelineObject>(PipelineObject{
            device.state(), program, state.immutableSamplers, createLayout(*device.state(), program, state)});
        const VertexInput input = matchAttributes(*pipeline, state);
        pipeline->changedStages = changedStages(previous ? previous->program().reflection() : Reflection{}, reflection);
        pipeline->changedState =
            previous && passStateOf(previous->program().reflection(), state) != passStateOf(reflection, state);
        if (previous && canReuse(*previous->state_, *pipeline)) {
            pipeline->compiledAs = previous->state_->compiledAs ? previous->state_->compiledAs : previous->state_;
            pipeline->handle = previous->state_->handle;
        } else {
            compile(*pipeline, state, input);
        }
        return Pipeline(std::move(pipeline));
    });
}

const Program& Pipeline::program() const {
    return state_->program;
}

VkPipeline Pipeline::handle() const {
    return *state_->handle;
}

}  // namespace spvmix
