// The SPIR-V capabilities that code may need, as a set that fits one word.
#pragma once

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <cassert>
#include <cstdint>
#include <string_view>

namespace spvmix::ir {

struct Feature {
    spv::Capability capability;
    std::string_view extension;  // Empty if SPIR-V 1.4 has it.
};

/// Fragment files store these by SPIR-V's numbers.
inline constexpr auto kFeatures = std::to_array<Feature>({
    {spv::CapabilityShader},
    {spv::CapabilityGeometry},
    {spv::CapabilityTessellation},
    {spv::CapabilityFloat64},
    {spv::CapabilityImageGatherExtended},
    {spv::CapabilityImageQuery},
    {spv::CapabilityDerivativeControl},
    {spv::CapabilityInterpolationFunction},
    {spv::CapabilityMinLod},
    {spv::CapabilitySparseResidency},
    {spv::CapabilitySampled1D},
    {spv::CapabilityImage1D},
    {spv::CapabilitySampledBuffer},
    {spv::CapabilityImageBuffer},
    {spv::CapabilitySampledCubeArray},
    {spv::CapabilityImageCubeArray},
    {spv::CapabilityStorageImageExtendedFormats},
    {spv::CapabilityStorageImageReadWithoutFormat},
    {spv::CapabilityStorageImageWriteWithoutFormat},
    {spv::CapabilityClipDistance},
    {spv::CapabilityCullDistance},
    {spv::CapabilitySampleRateShading},
    {spv::CapabilityMultiViewport},
    {spv::CapabilityGroupNonUniform},
    {spv::CapabilityGroupNonUniformVote},
    {spv::CapabilityGroupNonUniformArithmetic},
    {spv::CapabilityGroupNonUniformBallot},
    {spv::CapabilityGroupNonUniformShuffle},
    {spv::CapabilityGroupNonUniformQuad},
    {spv::CapabilityShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer"},
    {spv::CapabilityStencilExportEXT, "SPV_EXT_shader_stencil_export"},
    {spv::CapabilityShaderNonUniform, "SPV_EXT_descriptor_indexing"},
    {spv::CapabilityDemoteToHelperInvocationEXT, "SPV_EXT_demote_to_helper_invocation"},
    {spv::CapabilityFloat16},
    {spv::CapabilityInt16},
    {spv::CapabilityInt64},
    {spv::CapabilityInt64Atomics},
    {spv::CapabilityGeometryPointSize},
    {spv::CapabilityTessellationPointSize},
    {spv::CapabilitySampledImageArrayDynamicIndexing},
    {spv::CapabilityStorageImageArrayDynamicIndexing},
    {spv::CapabilityStorageBufferArrayDynamicIndexing},
    {spv::CapabilityUniformTexelBufferArrayDynamicIndexing, "SPV_EXT_descriptor_indexing"},
    {spv::CapabilityStorageTexelBufferArrayDynamicIndexing, "SPV_EXT_descriptor_indexing"},
    {spv::CapabilityRuntimeDescriptorArray, "SPV_EXT_descriptor_indexing"},
    {spv::CapabilityUniformBufferArrayDynamicIndexing},
    {spv::CapabilityInputAttachment},
    {spv::CapabilityPhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer"},
    {spv::CapabilityRayQueryKHR, "SPV_KHR_ray_query"},
    {spv::CapabilityRayTracingKHR, "SPV_KHR_ray_tracing"},
    {spv::CapabilityRayTraversalPrimitiveCullingKHR},  // Either of those two brings its extension.
    {spv::CapabilityInt64ImageEXT, "SPV_EXT_shader_image_int64"},
    // These six come with `ShaderNonUniform`, which brings their extension.
    {spv::CapabilitySampledImageArrayNonUniformIndexing},
    {spv::CapabilityStorageImageArrayNonUniformIndexing},
    {spv::CapabilityStorageBufferArrayNonUniformIndexing},
    {spv::CapabilityUniformTexelBufferArrayNonUniformIndexing},
    {spv::CapabilityStorageTexelBufferArrayNonUniformIndexing},
    {spv::CapabilityUniformBufferArrayNonUniformIndexing},
});

struct Features {
    uint64_t bits = 0;

    static constexpr uint64_t bitOf(spv::Capability capability) {
        for (size_t i = 0; i < kFeatures.size(); ++i)
            if (kFeatures[i].capability == capability) return uint64_t{1} << i;
        assert(false && "the capability is missing from kFeatures");
        return 0;
    }

    constexpr bool has(spv::Capability capability) const { return (bits & bitOf(capability)) != 0; }
    constexpr void add(spv::Capability capability) { bits |= bitOf(capability); }
    constexpr void add(Features other) { bits |= other.bits; }
    constexpr void remove(spv::Capability capability) { bits &= ~bitOf(capability); }
};

}  // namespace spvmix::ir
