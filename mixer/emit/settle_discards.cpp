// A derivative can follow a discard if it comes later in the code, or if one loop holds both. Calls count as what their
// callees do.
#include <utility>

#include "ir/types/sparse_opcodes.h"
#include "mixer/emit/emitted_code.h"
#include "mixer/emit/finishing.h"

namespace spvmix::mixer {

namespace {

enum PixelEvents : uint8_t { kDiscards = 1, kNeedsNeighbours = 2, kBothEvents = 3 };

bool needsNeighbours(spv::Op opcode) {
    return (opcode >= spv::OpDPdx && opcode <= spv::OpFwidthCoarse) || opcode == spv::OpImageSampleImplicitLod ||
           opcode == spv::OpImageSampleDrefImplicitLod || opcode == spv::OpImageQueryLod ||
           opcode == spv::OpGroupNonUniformQuadBroadcast || opcode == spv::OpGroupNonUniformQuadSwap;
}

bool derivativeCanFollowDiscard(Link& link, const ir::ModuleWriter& writer) {
    const std::span<uint8_t> ofFunction = link.arena.array<uint8_t>(writer.idBound());
    uint32_t function = 0;
    uint32_t loopEnd = 0;    // The merge block of the outermost open loop.
    uint8_t repeatable = 0;  // The events of that loop, or else of the current block, which may be a loop's header.
    bool canFollow = false;
    forEachInstruction(writer.functions, [&](Instruction instruction) {
        uint8_t events = 0;
        switch (instruction.opcode()) {
            case spv::OpFunction: function = instruction[2] < ofFunction.size() ? instruction[2] : 0; return;
            case spv::OpLabel:
                if (instruction[1] == loopEnd) loopEnd = 0;
                if (!loopEnd) repeatable = 0;
                return;
            case spv::OpLoopMerge:
                if (!loopEnd) loopEnd = instruction[1];
                break;
            case spv::OpDemoteToHelperInvocationEXT: events = kDiscards; break;
            case spv::OpFunctionCall:
                events = instruction[3] < ofFunction.size() ? ofFunction[instruction[3]] : 0;
                break;
            default:
                if (!needsNeighbours(ir::withoutSparse(instruction.opcode()))) return;
                events = kNeedsNeighbours;
        }
        repeatable |= events;
        canFollow |=
            (events & kNeedsNeighbours && ofFunction[function] & kDiscards) || (loopEnd && repeatable == kBothEvents);
        ofFunction[function] |= events;
    });
    return canFollow;
}

bool asksForHelper(const ir::ModuleWriter& writer) {
    bool asks = false;
    forEachInstruction(writer.functions,
                       [&](Instruction instruction) { asks |= instruction.is(spv::OpIsHelperInvocationEXT); });
    return asks;
}

}  // namespace

void settleDiscards(Link& link, ir::ModuleWriter& writer) {
    constexpr uint64_t kDemotes = ir::Features::bitOf(spv::CapabilityDemoteToHelperInvocationEXT);
    if (!(writer.features.bits & kDemotes)) return;
    if (!link.options.noDemote && derivativeCanFollowDiscard(link, writer)) return;

    if (asksForHelper(writer)) return;

    writer.features.bits &= ~kDemotes;
    LinkedStage& pixel = link.stage(Stage::Fragment);
    pixel.hash = ir::combine(pixel.hash, spv::OpKill);
    bool isBlockEnded = false;
    filterInstructions(writer.functions, [&](Instruction instruction) {
        if (instruction.is(spv::OpLabel) || instruction.is(spv::OpFunctionEnd)) isBlockEnded = false;
        if (isBlockEnded || !instruction.is(spv::OpDemoteToHelperInvocationEXT)) return !isBlockEnded;
        instruction.words[0] = 1U << spv::WordCountShift | spv::OpKill;
        return isBlockEnded = true;
    });
}

}  // namespace spvmix::mixer
