// Where Vulkan's structures keep each feature that a program or the runtime can need.
#include "runtime/vulkan/features.h"

#include <vulkan/vulkan_beta.h>

#include <cstddef>
#include <cstring>
#include <utility>

namespace spvmix::runtime {
namespace {

struct FeaturePlace {
    std::string_view name;
    VkStructureType structure;
    size_t offset;
};

// clang-format off
#define SPVMIX_IN(Structure, type, name) FeaturePlace{#name, type, offsetof(VkPhysicalDevice##Structure, name)}
#define SPVMIX_CORE(name) FeaturePlace{#name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, \
    offsetof(VkPhysicalDeviceFeatures2, features) + offsetof(VkPhysicalDeviceFeatures, name)}
#define SPVMIX_1_2(name) SPVMIX_IN(Vulkan12Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, name)
#define SPVMIX_INDEXING(name) SPVMIX_1_2(name), \
    SPVMIX_IN(DescriptorIndexingFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES, name)
#define SPVMIX_16_BIT(name) SPVMIX_IN(Vulkan11Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, name), \
    SPVMIX_IN(16BitStorageFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, name)
#define SPVMIX_ATOMICS(name) SPVMIX_1_2(name), \
    SPVMIX_IN(ShaderAtomicInt64Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, name)
#define SPVMIX_PORTABILITY(name) SPVMIX_IN(PortabilitySubsetFeaturesKHR, kPortabilityFeaturesType, name)

constexpr FeaturePlace kFeaturePlaces[] = {
    SPVMIX_CORE(dualSrcBlend), SPVMIX_CORE(fragmentStoresAndAtomics), SPVMIX_CORE(geometryShader),
    SPVMIX_CORE(imageCubeArray), SPVMIX_CORE(independentBlend), SPVMIX_CORE(multiViewport),
    SPVMIX_CORE(pipelineStatisticsQuery), SPVMIX_CORE(sampleRateShading), SPVMIX_CORE(samplerAnisotropy),
    SPVMIX_CORE(shaderClipDistance), SPVMIX_CORE(shaderCullDistance), SPVMIX_CORE(shaderFloat64),
    SPVMIX_CORE(shaderImageGatherExtended), SPVMIX_CORE(shaderInt16), SPVMIX_CORE(shaderInt64),
    SPVMIX_CORE(shaderResourceMinLod), SPVMIX_CORE(shaderResourceResidency),
    SPVMIX_CORE(shaderSampledImageArrayDynamicIndexing), SPVMIX_CORE(shaderStorageBufferArrayDynamicIndexing),
    SPVMIX_CORE(shaderStorageImageArrayDynamicIndexing), SPVMIX_CORE(shaderStorageImageExtendedFormats),
    SPVMIX_CORE(shaderStorageImageMultisample), SPVMIX_CORE(shaderStorageImageReadWithoutFormat),
    SPVMIX_CORE(shaderStorageImageWriteWithoutFormat), SPVMIX_CORE(shaderTessellationAndGeometryPointSize),
    SPVMIX_CORE(shaderUniformBufferArrayDynamicIndexing), SPVMIX_CORE(tessellationShader),
    SPVMIX_CORE(vertexPipelineStoresAndAtomics), SPVMIX_CORE(depthBiasClamp), SPVMIX_CORE(depthClamp),
    SPVMIX_CORE(fillModeNonSolid),

    SPVMIX_1_2(samplerMirrorClampToEdge), SPVMIX_1_2(scalarBlockLayout), SPVMIX_1_2(shaderOutputLayer),
    SPVMIX_1_2(shaderOutputViewportIndex), SPVMIX_1_2(subgroupBroadcastDynamicId),
    SPVMIX_IN(ScalarBlockLayoutFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES,
              scalarBlockLayout),

    SPVMIX_1_2(shaderFloat16), SPVMIX_1_2(shaderSubgroupExtendedTypes),
    SPVMIX_IN(ShaderFloat16Int8Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, shaderFloat16),
    SPVMIX_IN(ShaderSubgroupExtendedTypesFeatures,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, shaderSubgroupExtendedTypes),
    SPVMIX_16_BIT(storageBuffer16BitAccess), SPVMIX_16_BIT(uniformAndStorageBuffer16BitAccess),
    SPVMIX_16_BIT(storagePushConstant16), SPVMIX_16_BIT(storageInputOutput16),
    SPVMIX_ATOMICS(shaderBufferInt64Atomics), SPVMIX_ATOMICS(shaderSharedInt64Atomics),
    SPVMIX_1_2(bufferDeviceAddress),
    SPVMIX_IN(BufferDeviceAddressFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
              bufferDeviceAddress),
    SPVMIX_INDEXING(runtimeDescriptorArray),
    SPVMIX_INDEXING(shaderSampledImageArrayNonUniformIndexing),
    SPVMIX_INDEXING(shaderStorageBufferArrayNonUniformIndexing),
    SPVMIX_INDEXING(shaderStorageImageArrayNonUniformIndexing),
    SPVMIX_INDEXING(shaderStorageTexelBufferArrayDynamicIndexing),
    SPVMIX_INDEXING(shaderStorageTexelBufferArrayNonUniformIndexing),
    SPVMIX_INDEXING(shaderUniformBufferArrayNonUniformIndexing),
    SPVMIX_INDEXING(shaderUniformTexelBufferArrayDynamicIndexing),
    SPVMIX_INDEXING(shaderUniformTexelBufferArrayNonUniformIndexing),

    SPVMIX_IN(Vulkan13Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, shaderDemoteToHelperInvocation),
    SPVMIX_IN(ShaderDemoteToHelperInvocationFeatures,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
              shaderDemoteToHelperInvocation),

    SPVMIX_IN(Vulkan11Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, multiview),
    SPVMIX_IN(MultiviewFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, multiview),
    SPVMIX_IN(Vulkan11Features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, shaderDrawParameters),
    SPVMIX_IN(ShaderDrawParametersFeatures, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES, shaderDrawParameters),
    SPVMIX_IN(ComputeShaderDerivativesFeaturesNV, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV, computeDerivativeGroupQuads),
    SPVMIX_IN(ComputeShaderDerivativesFeaturesNV, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV, computeDerivativeGroupLinear),
    SPVMIX_IN(MeshShaderFeaturesEXT, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, meshShader),
    SPVMIX_IN(MeshShaderFeaturesEXT, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, taskShader),
    SPVMIX_IN(RayQueryFeaturesKHR, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, rayQuery),
    SPVMIX_IN(RayTracingPipelineFeaturesKHR, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
              rayTracingPipeline),
    SPVMIX_IN(FragmentShaderBarycentricFeaturesKHR,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR, fragmentShaderBarycentric),
    SPVMIX_IN(RayTracingPipelineFeaturesKHR, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
              rayTraversalPrimitiveCulling),
    SPVMIX_IN(ShaderImageAtomicInt64FeaturesEXT,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT, shaderImageInt64Atomics),
    SPVMIX_IN(TransformFeedbackFeaturesEXT, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT,
              geometryStreams),
    SPVMIX_IN(GraphicsPipelineLibraryFeaturesEXT,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, graphicsPipelineLibrary),

    SPVMIX_PORTABILITY(imageViewFormatSwizzle), SPVMIX_PORTABILITY(multisampleArrayImage),
    SPVMIX_PORTABILITY(mutableComparisonSamplers), SPVMIX_PORTABILITY(samplerMipLodBias),
    SPVMIX_PORTABILITY(shaderSampleRateInterpolationFunctions), SPVMIX_PORTABILITY(tessellationIsolines),
    SPVMIX_PORTABILITY(tessellationPointMode), SPVMIX_PORTABILITY(triangleFans),
};
#undef SPVMIX_PORTABILITY
#undef SPVMIX_ATOMICS
#undef SPVMIX_16_BIT
#undef SPVMIX_INDEXING
#undef SPVMIX_1_2
#undef SPVMIX_CORE
#undef SPVMIX_IN
// clang-format on

}  // namespace

void DeviceFeatures::addCore(const VkPhysicalDeviceFeatures& features) {
    const VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, nullptr, features};
    addChain(&chain);
}

void DeviceFeatures::addChain(const void* chain) {
    for (VkBaseInStructure head{}; chain; chain = head.pNext) {
        std::memcpy(&head, chain, sizeof head);
        for (const FeaturePlace& place : kFeaturePlaces) {
            if (place.structure != head.sType) continue;
            VkBool32 isOn = VK_FALSE;
            std::memcpy(&isOn, static_cast<const std::byte*>(chain) + place.offset, sizeof isOn);
            if (isOn) names_.emplace(place.name);
        }
    }
}

void DeviceFeatures::addExtension(std::string_view name) {
    names_.emplace(name);
    if (name == VK_KHR_SAMPLER_MIRROR_CLAMP_TO_EDGE_EXTENSION_NAME) names_.emplace("samplerMirrorClampToEdge");
}

}  // namespace spvmix::runtime
