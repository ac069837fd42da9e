// The sampler in a `vk::SampledTexture2D` has one type for all methods, so only its uses tell whether it compares.
#include <algorithm>
#include <utility>

#include "ir/types/sparse_opcodes.h"
#include "mixer/emit/emitted_code.h"
#include "mixer/emit/finishing.h"

namespace spvmix::mixer {

namespace {

bool isSamplerHalf(const Descriptor& descriptor) {
    const LinkedVariable* resource = descriptor.resource;
    return resource && resource->declaration->requested.isShared &&
           resource->declaration->name.text.ends_with(".sampler");
}

bool comparesDepth(spv::Op opcode) {
    return opcode == spv::OpImageSampleDrefImplicitLod || opcode == spv::OpImageSampleDrefExplicitLod ||
           opcode == spv::OpImageDrefGather;
}

}  // namespace

void findComparingSamplers(Link& link, const ir::ModuleWriter& writer) {
    if (std::none_of(link.descriptors.begin(), link.descriptors.end(), isSamplerHalf)) return;
    const ValueFlow flow(writer);
    const std::span<bool> compares = link.arena.array<bool>(flow.idBound());
    forEachInstruction(writer.functions, [&](Instruction instruction) {
        if (!comparesDepth(ir::withoutSparse(instruction.opcode()))) return;
        const uint32_t sampler = flow.definitionOf(instruction[3])[4];
        flow.spread(sampler, ValueFlow::Direction::ToSources,
                    [&](uint32_t id) { return !std::exchange(compares[id], true); });
    });
    for (const Descriptor& descriptor : link.descriptors) {
        if (isSamplerHalf(descriptor) && descriptor.resource->id != 0)
            descriptor.resource->compares = compares[descriptor.resource->id];
    }
}

}  // namespace spvmix::mixer
