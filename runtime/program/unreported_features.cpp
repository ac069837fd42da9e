#include "runtime/program/unreported_features.h"

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <array>

namespace spvmix::runtime {
namespace {

struct UnreportedFeature {
    std::string_view name;
    spv::Capability capability;
};

constexpr auto kUnreportedByLavapipe = std::to_array<UnreportedFeature>({
    {"shaderSampledImageArrayDynamicIndexing", spv::CapabilitySampledImageArrayDynamicIndexing},
    {"shaderStorageImageArrayDynamicIndexing", spv::CapabilityStorageImageArrayDynamicIndexing},
    {"shaderStorageBufferArrayDynamicIndexing", spv::CapabilityStorageBufferArrayDynamicIndexing},
});

}  // namespace

bool hasUnreported(const Gpu& gpu, std::string_view feature) {
    const auto isIt = [&](const UnreportedFeature& each) { return each.name == feature; };
    return gpu.isLavapipe() && !gpu.has(feature) &&
           std::any_of(kUnreportedByLavapipe.begin(), kUnreportedByLavapipe.end(), isIt);
}

std::vector<uint32_t> withoutUnreportedCapabilities(const Gpu& gpu, std::span<const uint32_t> words) {
    constexpr size_t kFirstInstruction = 5;
    constexpr uint32_t kCapability = 2U << spv::WordCountShift | spv::OpCapability;
    std::vector<uint32_t> kept(words.begin(), words.begin() + kFirstInstruction);
    size_t at = kFirstInstruction;
    for (; at + 1 < words.size() && words[at] == kCapability; at += 2) {
        const auto isIt = [&](const UnreportedFeature& each) {
            return each.capability == words[at + 1] && hasUnreported(gpu, each.name);
        };
        if (std::none_of(kUnreportedByLavapipe.begin(), kUnreportedByLavapipe.end(), isIt))
            kept.insert(kept.end(), {words[at], words[at + 1]});
    }
    if (kept.size() == at) return {};
    kept.insert(kept.end(), words.begin() + at, words.end());
    return kept;
}

}  // namespace spvmix::runtime
