#include "runtime/program/graphics_pipeline.h"

#include <algorithm>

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

bool allowsRestart(VkPrimitiveTopology topology) {
    return topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP || topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP ||
           topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN ||
           topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY ||
           topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY;
}

VkPrimitiveTopology topologyOf(const Reflection& reflection, const PipelineState& state) {
    const VkPrimitiveTopology usual = defaultTopology(reflection).vulkan;
    return usual == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST ? usual : state.topology.value_or(usual);
}

std::vector<VkDynamicState> dynamicStatesOf(const PipelineState& state) {
    std::vector<VkDynamicState> all = state.dynamicStates;
    if (!isDynamic(state, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)) all.push_back(VK_DYNAMIC_STATE_VIEWPORT);
    if (!isDynamic(state, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT)) all.push_back(VK_DYNAMIC_STATE_SCISSOR);
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

VkPipeline createGraphicsPipeline(DeviceState& device, const VkGraphicsPipelineCreateInfo& info) {
    VkPipeline handle = VK_NULL_HANDLE;
    const std::shared_lock lock(device.pipelineCacheMutex);
    check(device.gpu->vkCreateGraphicsPipelines(device.gpu->device, device.pipelineCache, 1, &info, nullptr, &handle),
          "create a graphics pipeline");
    return handle;
}

}  // namespace

void checkDrawable(const Gpu& gpu, const Reflection& reflection, const PipelineState& state) {
    if (!findStage(reflection, Stage::Vertex) && !findStage(reflection, Stage::Mesh))
        fail(codes::kPipelineMismatch, "the program has no vertex stage");
    const uint32_t mostTargets = gpu.properties.limits.maxColorAttachments;
    if (state.colourTargets.size() > mostTargets) {
        fail(codes::kDeviceLimit, "the pipeline state has {} colour targets, but the device has {}",
             state.colourTargets.size(), mostTargets);
    }
    if (state.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN) gpu.needInFull("triangleFans", "a triangle fan");
    if (state.primitiveRestart && !allowsRestart(topologyOf(reflection, state)))
        fail(codes::kPipelineMismatch, "'primitiveRestart' needs a strip or a fan as the topology");
    if (state.viewMask != 0) gpu.need("multiview", "a view mask");
    if (state.viewMask != 0 && state.renderPass)
        fail(codes::kPipelineMismatch, "a view mask is for dynamic rendering; a render pass has its own");
}

uint32_t verticesPerPrimitive(const Reflection& reflection) {
    return defaultTopology(reflection).vertices;
}

VkPipeline compileGraphics(const Recipe& recipe, std::span<const VkPipelineShaderStageCreateInfo> stages,
                           VkGraphicsPipelineLibraryFlagsEXT parts) {
    const auto& [pipeline, state, options, input, fixed] = recipe;
    const Reflection& reflection = pipeline.program.reflection();
    const VkPrimitiveTopology topology = topologyOf(reflection, state);
    std::vector<VkFormat> formats;
    formats.reserve(state.colourTargets.size());
    for (const ColourTarget& target : state.colourTargets) formats.push_back(target.format);
    const std::vector<VkDynamicState> dynamicStates = dynamicStatesOf(state);
    std::vector<VkPipelineShaderStageCreateInfo> included;
    for (const VkPipelineShaderStageCreateInfo& stage : stages) {
        const bool wantsPixelStage = (parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) != 0;
        if (parts == 0 || wantsPixelStage == (stage.stage == VK_SHADER_STAGE_FRAGMENT_BIT)) included.push_back(stage);
    }

    // clang-format off
    const VkPipelineVertexInputStateCreateInfo vertices{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr, 0, countOf(input.bindings), input.bindings.data(), countOf(input.attributes), input.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        nullptr, 0, topology, state.primitiveRestart};
    const VkPipelineTessellationStateCreateInfo patches{VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
        nullptr, 0, verticesPerPrimitive(reflection)};
    const VkPipelineViewportStateCreateInfo viewport{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr, 0, isDynamic(state, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT) ? 0U : 1U,
        nullptr, isDynamic(state, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT) ? 0U : 1U};
    const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        nullptr, 0, state.samples, VK_FALSE, 0, nullptr, state.alphaToCoverage};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = countOf(fixed.blends), .pAttachments = fixed.blends.data()};
    const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        nullptr, 0, countOf(dynamicStates), dynamicStates.data()};
    VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        nullptr, state.viewMask, countOf(formats), formats.data(), state.depthFormat, state.stencilFormat};
    const VkGraphicsPipelineLibraryCreateInfoEXT library{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        state.renderPass ? nullptr : &rendering, parts};
    VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        library.pNext, 0, countOf(included), included.data(), &vertices, &assembly,
        topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST ? &patches : nullptr, &viewport, &fixed.raster, &samples,
        &fixed.depthStencil, &blend, &dynamic, pipeline.layout.handle, state.renderPass, state.subpass};
    // clang-format on

    if (parts != 0) {
        if ((parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) == 0)
            rendering = {.sType = rendering.sType, .viewMask = state.viewMask};
        info.pNext = &library;
        info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
        if (gainsByOptimising(*pipeline.device->gpu))
            info.flags |= VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT;
    }
    if (state.hooks && state.hooks->graphics) state.hooks->graphics(info);
    return createGraphicsPipeline(*pipeline.device, info);
}

VkPipeline linkLibraries(DeviceState& device, std::span<const VkPipeline> libraries, VkPipelineLayout layout,
                         bool optimises) {
    const VkPipelineLibraryCreateInfoKHR list{VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr,
                                              countOf(libraries), libraries.data()};
    VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, .pNext = &list, .layout = layout};
    if (optimises) info.flags = VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    return createGraphicsPipeline(device, info);
}

}  // namespace spvmix::runtime
