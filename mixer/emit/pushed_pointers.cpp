// Code that was compiled to read a constant buffer has pointers to uniform memory. Where the host has made that buffer
// push constants, they need the other storage class.
#include "mixer/emit/emitted_code.h"
#include "mixer/emit/finishing.h"

namespace spvmix::mixer {

void retypePushedPointers(Link& link, ir::ModuleWriter& writer) {
    const LinkedBuffer* buffer = link.pushConstants;
    if (!buffer || !buffer->hostGroup || !buffer->id) return;
    const uint32_t bound = writer.idBound();
    const auto inRange = [bound](uint32_t id) { return id < bound ? id : 0; };
    const std::span<uint32_t> pointees = link.arena.array<uint32_t>(bound);
    forEachInstruction(writer.declarations, [&](Instruction type) {
        if (type.is(spv::OpTypePointer)) pointees[type[1]] = type[3];
    });
    const std::span<bool> isPushed = link.arena.array<bool>(bound);
    isPushed[buffer->id] = true;
    forEachInstruction(writer.functions, [&](Instruction instruction) {
        const bool derivesPointer = instruction.is(spv::OpAccessChain) || instruction.is(spv::OpCopyObject);
        if (!derivesPointer || !isPushed[inRange(instruction[3])] || !inRange(instruction[2])) return;
        isPushed[instruction[2]] = true;
        instruction.words[1] = writer.pointerType(ir::Storage::PushConstant, pointees[inRange(instruction[1])]);
    });
}

}  // namespace spvmix::mixer
