#include "mixer/emit/ray_functions.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "ir/types/sparse_opcodes.h"
#include "mixer/emit/emitted_code.h"
#include "mixer/state/report.h"
#include "support/diagnostics.h"

namespace spvmix::mixer {

namespace {

/// The level is 0, plus any bias, and at least any clamp.
void sampleFirstLevel(StageEmitter& out, Instruction sample) {
    ir::ModuleWriter& writer = out.writer;
    const bool compares = ir::withoutSparse(sample.opcode()) == spv::OpImageSampleDrefImplicitLod;
    const size_t maskAt = compares ? 6 : 5;
    uint32_t mask = sample[maskAt];
    size_t next = maskAt + 1;
    const auto take = [&](uint32_t bit) { return (std::exchange(mask, mask & ~bit) & bit) != 0 ? sample[next++] : 0; };
    const uint32_t bias = take(spv::ImageOperandsBiasMask);
    const uint32_t offset = take(spv::ImageOperandsConstOffsetMask);
    uint32_t level = bias ? bias : writer.scalarConstant(Scalar::Float, 0);
    if (const uint32_t clamp = take(spv::ImageOperandsMinLodMask)) {
        level = out.value(spv::OpExtInst, writer.type(ir::Type::scalar(Scalar::Float)), writer.glslImport(),
                          GLSLstd450FMax, level, clamp);
    }

    ir::ArenaVector<uint32_t> operands(out.link.arena);
    for (size_t at = 1; at < maskAt; ++at) operands.push(sample[at]);
    operands.push(uint32_t{spv::ImageOperandsLodMask} | (offset ? uint32_t{spv::ImageOperandsConstOffsetMask} : 0));
    operands.push(level);
    if (offset) operands.push(offset);
    const spv::Op opcode = compares ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleExplicitLod;
    const bool isSparse = ir::withoutSparse(sample.opcode()) != sample.opcode();
    writer.functions.addWithList(isSparse ? ir::sparseTwinOf(opcode) : opcode, {}, operands.span());
}

bool isFilterWidth(spv::Op opcode) {
    return opcode == spv::OpFwidth || opcode == spv::OpFwidthFine || opcode == spv::OpFwidthCoarse;
}

// A filter of no width is just sharp, but what is worked out from a slope is then often divided by zero.
void warnOfZeroSlope(Link& link, const LinkedFunction& function) {
    const auto& restrictions = function.code->restrictions;
    const auto first = std::find_if(restrictions.begin(), restrictions.end(), [](const ir::StageRestriction& each) {
        return each.allowed == ir::kDerivativeStages;
    });
    if (first == restrictions.end()) return;
    report(link, makeWarning(
                     codes::kZeroDerivative,
                     fmt::format("'{}' takes a derivative, which is zero in a ray-tracing stage", function.code->name),
                     locate(link, {function.entry, first->location})));
}

}  // namespace

void adaptToRays(StageEmitter& out, const LinkedFunction& function, size_t start) {
    ir::Section& code = out.writer.functions;
    ir::Section original(out.link.arena, code.size() - start);
    original.append(code.span().subspan(start));
    code.truncate(code.begin() + start);

    bool isBlockEnded = false;
    bool takesSlope = false;
    forEachInstruction(original, [&](Instruction instruction) {
        const spv::Op opcode = ir::withoutSparse(instruction.opcode());
        if (opcode == spv::OpLabel || opcode == spv::OpFunctionEnd) isBlockEnded = false;
        if (isBlockEnded) return;
        if (opcode == spv::OpImageSampleImplicitLod || opcode == spv::OpImageSampleDrefImplicitLod) {
            sampleFirstLevel(out, instruction);
        } else if (opcode == spv::OpImageQueryLod || (opcode >= spv::OpDPdx && opcode <= spv::OpFwidthCoarse)) {
            takesSlope |= opcode != spv::OpImageQueryLod && !isFilterWidth(opcode);
            code.add(spv::OpCopyObject, instruction[1], instruction[2], out.writer.nullConstant(instruction[1]));
        } else if (opcode == spv::OpDemoteToHelperInvocationEXT) {
            isBlockEnded = out.stage.stage == Stage::AnyHit;
            if (isBlockEnded) code.add(spv::OpIgnoreIntersectionKHR);
        } else {
            code.append(instruction.words);
        }
    });
    if (takesSlope) warnOfZeroSlope(out.link, function);
}

}  // namespace spvmix::mixer
