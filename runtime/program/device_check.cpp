#include "runtime/program/device_check.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "runtime/program/module_needs.h"
#include "runtime/program/pipeline.h"
#include "runtime/program/unreported_features.h"
#include "support/diagnostics.h"

namespace spvmix::runtime {
namespace {

constexpr std::array<std::pair<VkSubgroupFeatureFlags, std::string_view>, 7> kSubgroupOperations{{
    {VK_SUBGROUP_FEATURE_BASIC_BIT, "basic"},
    {VK_SUBGROUP_FEATURE_VOTE_BIT, "vote"},
    {VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, "arithmetic"},
    {VK_SUBGROUP_FEATURE_BALLOT_BIT, "ballot"},
    {VK_SUBGROUP_FEATURE_SHUFFLE_BIT, "shuffle"},
    {VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT, "relative shuffle"},
    {VK_SUBGROUP_FEATURE_QUAD_BIT, "quad"},
}};

constexpr std::string_view kDemoteFeature = "shaderDemoteToHelperInvocation";
constexpr std::string_view kDemoteExtension = VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME;
constexpr std::string_view kDebugExtension = VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME;

bool isFormatlessAccess(std::string_view feature) {
    return feature == "shaderStorageImageReadWithoutFormat" || feature == "shaderStorageImageWriteWithoutFormat";
}

/// How to link so that the feature is not needed, or nothing.
std::string_view remedyFor(std::string_view feature) {
    if (feature == kDemoteFeature) return "; link with 'noDemote'";
    return isFormatlessAccess(feature) ? "; link with 'fixedImageFormats'" : "";
}

struct VaryingLimits {
    uint32_t inputComponents = UINT32_MAX;
    uint32_t outputComponents = UINT32_MAX;
};

/// Vertex attributes and colour targets have limits of their own.
VaryingLimits varyingLimitsOf(const VkPhysicalDeviceLimits& limits, Stage stage) {
    switch (stage) {
        case Stage::Vertex: return {.outputComponents = limits.maxVertexOutputComponents};
        case Stage::TessControl:
            return {limits.maxTessellationControlPerVertexInputComponents,
                    limits.maxTessellationControlPerVertexOutputComponents};
        case Stage::TessEval:
            return {limits.maxTessellationEvaluationInputComponents, limits.maxTessellationEvaluationOutputComponents};
        case Stage::Geometry: return {limits.maxGeometryInputComponents, limits.maxGeometryOutputComponents};
        case Stage::Fragment: return {.inputComponents = limits.maxFragmentInputComponents};
        default: return {};
    }
}

class DeviceCheck {
public:
    DeviceCheck(const Gpu& gpu, const Program& program, uint32_t unsizedArrayLength)
        : gpu_(gpu),
          limits_(gpu.properties.limits),
          program_(program),
          reflection_(program.reflection()),
          unsizedArrayLength_(unsizedArrayLength) {}

    Diagnostics run() {
        checkFeatures();
        checkDescriptors();
        for (const EntryPoint& entry : reflection_.entryPoints) checkEntryPoint(entry);
        for (const Varying& input : reflection_.vertexInputs)
            atMost(limits_.maxVertexInputAttributes, input.location + locationCount(input.type), "vertex attributes");
        for (const StageNeeds& needs : findStageNeeds(program_.words())) {
            checkSubgroups(needs);
            checkStageLimits(needs);
        }
        return std::move(errors_);
    }

private:
    void refuse(std::string message) {
        const auto isSame = [&](const Diagnostic& each) { return each.message == message; };
        if (std::none_of(errors_.begin(), errors_.end(), isSame))
            errors_.push_back(makeError(codes::kDeviceLimit, std::move(message)));
    }

    void need(std::string_view feature) {
        if (!gpu_.has(feature) && !hasUnreported(gpu_, feature))
            refuse(fmt::format("the program needs '{}', which the device lacks{}", feature, remedyFor(feature)));
    }

    void atMost(uint64_t limit, uint64_t needed, std::string_view what) {
        if (needed > limit) refuse(fmt::format("the program needs {} {}, but the device has {}", needed, what, limit));
    }

    void checkFeatures() {
        for (const std::string_view feature : reflection_.features) {
            // Subgroup operations are checked by stage.
            if (!feature.starts_with("VK_SUBGROUP_FEATURE_")) need(feature);
        }
        for (const std::string_view extension : reflection_.extensions) {
            const bool isIn13 = extension == kDemoteExtension || extension == kDebugExtension;
            if (!isIn13 || gpu_.properties.apiVersion < VK_API_VERSION_1_3) need(extension);
        }
    }

    // Every stage sees every binding, so the whole program counts against the limits of one stage.
    void checkDescriptors() {
        std::map<ResourceKind, uint64_t> counts;
        uint64_t sets = 0;
        for (const Resource& resource : reflection_.resources) {
            counts[resource.kind] += resource.count != 0 ? resource.count : unsizedArrayLength_;
            sets = std::max(sets, uint64_t{resource.set} + 1);
        }
        for (const ConstantBuffer& buffer : reflection_.constantBuffers) {
            atMost(limits_.maxUniformBufferRange, buffer.size, "bytes in one constant buffer");
            sets = std::max(sets, uint64_t{buffer.set} + 1);
        }
        atMost(limits_.maxBoundDescriptorSets, sets, "descriptor sets");
        atMost(limits_.maxPerStageDescriptorUniformBuffers,
               reflection_.constantBuffers.size() + counts[ResourceKind::ConstantBuffer], "constant buffers");
        atMost(limits_.maxPerStageDescriptorSamplers, counts[ResourceKind::Sampler], "samplers");
        atMost(limits_.maxPerStageDescriptorStorageBuffers, counts[ResourceKind::StorageBuffer], "storage buffers");
        atMost(limits_.maxPerStageDescriptorSampledImages,
               counts[ResourceKind::Texture] + counts[ResourceKind::TexelBuffer], "textures");
        atMost(limits_.maxPerStageDescriptorStorageImages,
               counts[ResourceKind::Image] + counts[ResourceKind::StorageTexelBuffer], "writable textures");
        if (reflection_.pushConstants)
            atMost(limits_.maxPushConstantsSize, reflection_.pushConstants->size, "bytes of push constants");
    }

    void checkEntryPoint(const EntryPoint& entry) {
        const auto [x, y, z] = entry.workgroupSize;
        atMost(limits_.maxComputeWorkGroupInvocations, uint64_t{x} * y * z, "threads in a group");
        for (size_t axis = 0; axis < entry.workgroupSize.size(); ++axis) {
            atMost(limits_.maxComputeWorkGroupSize[axis], entry.workgroupSize[axis],
                   fmt::format("threads along a group's {} axis", "xyz"[axis]));
        }
        atMost(limits_.maxTessellationPatchSize, entry.inputControlPoints, "control points");
    }

    void checkSubgroups(const StageNeeds& needs) {
        if (needs.subgroupOperations == 0) return;
        const VkPhysicalDeviceSubgroupProperties& subgroups = gpu_.subgroups;
        const auto lacks = [&](std::string_view what) {
            refuse(
                fmt::format("the program needs {} in the {} stage, which the device lacks", what, nameOf(needs.stage)));
        };
        if ((subgroups.supportedStages & maskOf(needs.stage)) == 0) return lacks("subgroup operations");
        VkSubgroupFeatureFlags supported = subgroups.supportedOperations;
        if (!subgroups.quadOperationsInAllStages && needs.stage != Stage::Fragment && needs.stage != Stage::Compute)
            supported &= ~VkSubgroupFeatureFlags{VK_SUBGROUP_FEATURE_QUAD_BIT};
        for (const auto& [bit, name] : kSubgroupOperations) {
            if ((needs.subgroupOperations & bit & ~supported) != 0) lacks(fmt::format("{} subgroup operations", name));
        }
    }

    void checkStageLimits(const StageNeeds& needs) {
        const std::string_view stage = nameOf(needs.stage);
        const VaryingLimits varyings = varyingLimitsOf(limits_, needs.stage);
        atMost(limits_.maxComputeSharedMemorySize, needs.sharedBytes, "bytes of 'groupshared' memory");
        atMost(varyings.inputComponents / 4, needs.inputLocations, fmt::format("inputs to the {} stage", stage));
        atMost(varyings.outputComponents / 4, needs.outputLocations, fmt::format("outputs of the {} stage", stage));
        atMost(limits_.maxClipDistances, needs.clipDistances, "clip distances");
        atMost(limits_.maxCullDistances, needs.cullDistances, "cull distances");
        if (needs.clipDistances != 0 && needs.cullDistances != 0) {
            atMost(limits_.maxCombinedClipAndCullDistances, needs.clipDistances + needs.cullDistances,
                   "clip and cull distances");
        }
        if (needs.stage == Stage::Fragment)
            atMost(limits_.maxFragmentOutputAttachments, needs.outputLocations, "colour targets");
        if (needs.stage == Stage::TessControl)
            atMost(limits_.maxTessellationPatchSize, needs.outputVertices, "control points");
        if (needs.stage == Stage::Geometry) {
            atMost(limits_.maxGeometryOutputVertices, needs.outputVertices, "vertices from the geometry stage");
            atMost(limits_.maxGeometryShaderInvocations, needs.invocations, "instances of the geometry stage");
        }
        if (!gpu_.has(kPortabilitySubset)) return;
        if (needs.makesIsolines) need("tessellationIsolines");
        if (needs.makesPoints) need("tessellationPointMode");
        if (needs.interpolates) need("shaderSampleRateInterpolationFunctions");
    }

    const Gpu& gpu_;
    const VkPhysicalDeviceLimits& limits_;
    const Program& program_;
    const Reflection& reflection_;
    uint32_t unsizedArrayLength_;
    Diagnostics errors_;
};

}  // namespace

bool canDemote(const Gpu& gpu) {
    return gpu.has(kDemoteFeature) && (gpu.properties.apiVersion >= VK_API_VERSION_1_3 || gpu.has(kDemoteExtension));
}

bool takesDebugVariables(const Gpu& gpu) {
    return gpu.properties.apiVersion >= VK_API_VERSION_1_3 || gpu.has(kDebugExtension);
}

bool needsFixedImageFormats(const Gpu& gpu, const Reflection& reflection) {
    return std::any_of(reflection.features.begin(), reflection.features.end(),
                       [&](std::string_view feature) { return isFormatlessAccess(feature) && !gpu.has(feature); });
}

void checkFitsDevice(const Gpu& gpu, const Program& program, uint32_t unsizedArrayLength) {
    require(DeviceCheck(gpu, program, unsizedArrayLength).run());
}

}  // namespace spvmix::runtime
