#include "ir/reflection/requirements.h"

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "ir/types/stage_traits.h"

namespace spvmix::ir {
namespace {

struct DeviceRequirement {
    spv::Capability capability;
    std::string_view feature;
    std::string_view extension;
};

/// The capabilities of `kFeatures` that a Vulkan 1.2 device may lack.
constexpr auto kDeviceRequirements = std::to_array<DeviceRequirement>({
    {spv::CapabilityGeometry, "geometryShader"},
    {spv::CapabilityTessellation, "tessellationShader"},
    {spv::CapabilityFloat64, "shaderFloat64"},
    {spv::CapabilityFloat16, "shaderFloat16"},
    {spv::CapabilityInt16, "shaderInt16"},
    {spv::CapabilityInt64, "shaderInt64"},
    {spv::CapabilityInt64Atomics, "shaderBufferInt64Atomics"},
    {spv::CapabilityInt64Atomics, "shaderSharedInt64Atomics"},
    {spv::CapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {spv::CapabilityStoragePushConstant16, "storagePushConstant16"},
    {spv::CapabilityStorageInputOutput16, "storageInputOutput16"},
    {spv::CapabilityImageGatherExtended, "shaderImageGatherExtended"},
    {spv::CapabilityInterpolationFunction, "sampleRateShading"},
    {spv::CapabilitySampleRateShading, "sampleRateShading"},
    {spv::CapabilityMinLod, "shaderResourceMinLod"},
    {spv::CapabilitySparseResidency, "shaderResourceResidency"},
    {spv::CapabilityDrawParameters, "shaderDrawParameters"},
    {spv::CapabilitySampledCubeArray, "imageCubeArray"},
    {spv::CapabilityImageCubeArray, "imageCubeArray"},
    {spv::CapabilityStorageImageExtendedFormats, "shaderStorageImageExtendedFormats"},
    {spv::CapabilityStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"},
    {spv::CapabilityStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"},
    {spv::CapabilityClipDistance, "shaderClipDistance"},
    {spv::CapabilityCullDistance, "shaderCullDistance"},
    {spv::CapabilityMultiViewport, "multiViewport"},
    {spv::CapabilityGeometryPointSize, "shaderTessellationAndGeometryPointSize"},
    {spv::CapabilityTessellationPointSize, "shaderTessellationAndGeometryPointSize"},
    {spv::CapabilityGroupNonUniform, "VK_SUBGROUP_FEATURE_BASIC_BIT"},
    {spv::CapabilityGroupNonUniformVote, "VK_SUBGROUP_FEATURE_VOTE_BIT"},
    {spv::CapabilityGroupNonUniformArithmetic, "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"},
    {spv::CapabilityGroupNonUniformBallot, "VK_SUBGROUP_FEATURE_BALLOT_BIT"},
    {spv::CapabilityGroupNonUniformShuffle, "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"},
    {spv::CapabilityGroupNonUniformQuad, "VK_SUBGROUP_FEATURE_QUAD_BIT"},
    {spv::CapabilitySampledImageArrayDynamicIndexing, "shaderSampledImageArrayDynamicIndexing"},
    {spv::CapabilityStorageImageArrayDynamicIndexing, "shaderStorageImageArrayDynamicIndexing"},
    {spv::CapabilityStorageBufferArrayDynamicIndexing, "shaderStorageBufferArrayDynamicIndexing"},
    {spv::CapabilityUniformTexelBufferArrayDynamicIndexing, "shaderUniformTexelBufferArrayDynamicIndexing"},
    {spv::CapabilityStorageTexelBufferArrayDynamicIndexing, "shaderStorageTexelBufferArrayDynamicIndexing"},
    {spv::CapabilitySampledImageArrayNonUniformIndexing, "shaderSampledImageArrayNonUniformIndexing"},
    {spv::CapabilityStorageImageArrayNonUniformIndexing, "shaderStorageImageArrayNonUniformIndexing"},
    {spv::CapabilityStorageBufferArrayNonUniformIndexing, "shaderStorageBufferArrayNonUniformIndexing"},
    {spv::CapabilityUniformTexelBufferArrayNonUniformIndexing, "shaderUniformTexelBufferArrayNonUniformIndexing"},
    {spv::CapabilityStorageTexelBufferArrayNonUniformIndexing, "shaderStorageTexelBufferArrayNonUniformIndexing"},
    {spv::CapabilityUniformBufferArrayDynamicIndexing, "shaderUniformBufferArrayDynamicIndexing"},
    {spv::CapabilityUniformBufferArrayNonUniformIndexing, "shaderUniformBufferArrayNonUniformIndexing"},
    {spv::CapabilityRuntimeDescriptorArray, "runtimeDescriptorArray"},
    {spv::CapabilityPhysicalStorageBufferAddresses, "bufferDeviceAddress"},
    {spv::CapabilityShaderViewportIndexLayerEXT, "", "VK_EXT_shader_viewport_index_layer"},
    {spv::CapabilityRayQueryKHR, "rayQuery", "VK_KHR_ray_query"},
    {spv::CapabilityRayTracingKHR, "rayTracingPipeline", "VK_KHR_ray_tracing_pipeline"},
    {spv::CapabilityRayTraversalPrimitiveCullingKHR, "rayTraversalPrimitiveCulling", "VK_KHR_ray_tracing_pipeline"},
    {spv::CapabilityInt64ImageEXT, "shaderImageInt64Atomics", "VK_EXT_shader_image_atomic_int64"},
    {spv::CapabilityGeometryStreams, "geometryStreams", "VK_EXT_transform_feedback"},
    {spv::CapabilityMeshShadingEXT, "meshShader", "VK_EXT_mesh_shader"},
    {spv::CapabilityMultiView, "multiview"},
    {spv::CapabilityFragmentBarycentricKHR, "fragmentShaderBarycentric", "VK_KHR_fragment_shader_barycentric"},
    {spv::CapabilityFragmentShadingRateKHR, "", "VK_KHR_fragment_shading_rate"},
    {spv::CapabilityComputeDerivativeGroupQuadsNV, "computeDerivativeGroupQuads", "VK_NV_compute_shader_derivatives"},
    {spv::CapabilityComputeDerivativeGroupLinearNV, "computeDerivativeGroupLinear", "VK_NV_compute_shader_derivatives"},
    {spv::CapabilityStencilExportEXT, "", "VK_EXT_shader_stencil_export"},
    {spv::CapabilityDemoteToHelperInvocationEXT, "shaderDemoteToHelperInvocation",
     "VK_EXT_shader_demote_to_helper_invocation"},
});

void addRequirement(ArenaVector<std::string_view>& sorted, std::string_view name) {
    if (name.empty() || std::binary_search(sorted.begin(), sorted.end(), name)) return;
    sorted.push(name);
    std::sort(sorted.begin(), sorted.end());
}

}  // namespace

void addRequirements(std::span<const uint32_t> words, Reflection& reflection, Arena& storage) {
    constexpr size_t kHeaderWords = 5;
    constexpr uint32_t kCapabilityHeader = 2U << spv::WordCountShift | spv::OpCapability;
    ArenaVector<std::string_view> features(storage, 0);
    ArenaVector<std::string_view> extensions(storage, 0);
    size_t at = kHeaderWords;
    for (; at + 1 < words.size() && words[at] == kCapabilityHeader; at += 2) {
        for (const DeviceRequirement& requirement : kDeviceRequirements) {
            if (requirement.capability != words[at + 1]) continue;
            addRequirement(features, requirement.feature);
            addRequirement(extensions, requirement.extension);
        }
    }
    for (; at < words.size() && (words[at] & spv::OpCodeMask) == spv::OpExtension;
         at += words[at] >> spv::WordCountShift) {
        const std::string_view rest(reinterpret_cast<const char*>(words.data() + at + 1), 4 * (words.size() - at - 1));
        if (rest.starts_with("SPV_KHR_non_semantic_info"))
            addRequirement(extensions, "VK_KHR_shader_non_semantic_info");
    }

    const auto anyStartsWith = [&](std::string_view start) {
        return std::any_of(features.begin(), features.end(),
                           [&](std::string_view name) { return name.starts_with(start); });
    };
    if (anyStartsWith("VK_SUBGROUP") && (anyStartsWith("shaderInt") || anyStartsWith("shaderFloat16")))
        addRequirement(features, "shaderSubgroupExtendedTypes");
    for (const EntryPoint& entry : reflection.entryPoints)
        if (entry.stage == Stage::Task) addRequirement(features, "taskShader");
    StageMask writers = 0;
    for (const Resource& resource : reflection.resources)
        if (resource.isWritable) writers |= resource.stages;
    if (writers & maskOf(Stage::Fragment)) addRequirement(features, "fragmentStoresAndAtomics");
    if (writers & traitsOf(Stage::Fragment).earlier & ~kMeshStages)
        addRequirement(features, "vertexPipelineStoresAndAtomics");
    if (needsScalarBlockLayout(reflection.layout)) addRequirement(features, "scalarBlockLayout");
    reflection.features = features.span();
    reflection.extensions = extensions.span();
}

}  // namespace spvmix::ir
