// What each stage of a module asks of a device's limits, which reflection does not say.
#pragma once

#include <spvmix/reflection.h>
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>
#include <vector>

namespace spvmix::runtime {

struct StageNeeds {
    Stage stage = Stage::Vertex;
    VkSubgroupFeatureFlags subgroupOperations = 0;
    /// Without padding, which is up to the driver.
    uint64_t sharedBytes = 0;
    uint64_t inputLocations = 0;
    uint64_t outputLocations = 0;
    uint64_t clipDistances = 0;
    uint64_t cullDistances = 0;
    uint32_t outputVertices = 0;  ///< Of a geometry stage, or the control points of a hull stage.
    uint32_t invocations = 0;     ///< Of a geometry stage.
    bool makesIsolines = false;
    bool makesPoints = false;  ///< Whether the tessellator does.
    bool interpolates = false;
};

/// One for each entry point. A damaged module gives wrong numbers, and does no other harm.
std::vector<StageNeeds> findStageNeeds(std::span<const uint32_t> words);

}  // namespace spvmix::runtime
