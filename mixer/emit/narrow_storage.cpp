// Declares the capabilities for 16-bit numbers in buffers and between stages, which only the whole module can tell.
#include <algorithm>
#include <span>

#include "mixer/emit/finishing.h"

namespace spvmix::mixer {
namespace {

struct NarrowStorage {
    spv::StorageClass storage;
    spv::Capability capability;
};

constexpr NarrowStorage kNarrowStorages[] = {
    {spv::StorageClassStorageBuffer, spv::CapabilityStorageBuffer16BitAccess},
    {spv::StorageClassUniform, spv::CapabilityUniformAndStorageBuffer16BitAccess},
    {spv::StorageClassPushConstant, spv::CapabilityStoragePushConstant16},
    {spv::StorageClassInput, spv::CapabilityStorageInputOutput16},
    {spv::StorageClassOutput, spv::CapabilityStorageInputOutput16},
};

}  // namespace

void declareNarrowStorage(Link& link, ir::ModuleWriter& writer) {
    if (!writer.features.has(spv::CapabilityFloat16) && !writer.features.has(spv::CapabilityInt16)) return;
    const std::span<bool> isNarrow = link.arena.array<bool>(writer.idBound());
    const auto holdsNarrow = [&](uint32_t type) { return isNarrow[type]; };
    const auto require = [&](spv::Capability capability) {
        const std::span<const uint32_t> known = writer.capabilities.span();
        if (std::find(known.begin(), known.end(), capability) == known.end())
            writer.capabilities.add(spv::OpCapability, capability);
    };
    for (std::span<const uint32_t> rest = writer.declarations.span(); !rest.empty();) {
        const std::span<const uint32_t> words = rest.first(rest[0] >> spv::WordCountShift);
        rest = rest.subspan(words.size());
        switch (words[0] & spv::OpCodeMask) {
            case spv::OpTypeInt:
            case spv::OpTypeFloat: isNarrow[words[1]] = words[2] == 16; break;
            case spv::OpTypeVector:
            case spv::OpTypeMatrix:
            case spv::OpTypeArray:
            case spv::OpTypeRuntimeArray: isNarrow[words[1]] = isNarrow[words[2]]; break;
            case spv::OpTypeStruct:
                isNarrow[words[1]] = std::any_of(words.begin() + 2, words.end(), holdsNarrow);
                break;
            case spv::OpTypePointer:
                for (const NarrowStorage& each : kNarrowStorages) {
                    if (each.storage == words[2] && isNarrow[words[3]]) require(each.capability);
                }
                break;
            default: break;
        }
    }
}

}  // namespace spvmix::mixer
