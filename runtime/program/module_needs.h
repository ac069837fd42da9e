// What each stage of a module asks of a device's limits, which reflection does not say.
#pragma once

#include <spvmix/reflection.h>
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>
#include <vector>

namespace spvmix::runtime {

inline constexpr size_t kModuleHeaderWords = 5;

/// It stops at an instruction of a wrong length.
template <class Visit>
void forEachInstruction(std::span<const uint32_t> words, Visit visit) {
    for (size_t at = kModuleHeaderWords, length = 0; at < words.size(); at += length) {
        length = words[at] >> 16;
        if (length == 0 || at + length > words.size()) break;
        visit(words.subspan(at, length));
    }
}

/// The stage of a SPIR-V `ExecutionModel`.
Stage stageOfModel(uint32_t model);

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
    bool emitsPoints = false;  ///< Whether a geometry stage does.
    bool writesPointSize = false;
    bool interpolates = false;
};

/// One for each entry point. A damaged module gives wrong numbers, and does no other harm.
std::vector<StageNeeds> findStageNeeds(std::span<const uint32_t> words);

}  // namespace spvmix::runtime
