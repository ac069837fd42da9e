// Spreads `precise` and `NonUniformResourceIndex` through calls and variables, which no single mixin can see through.
#include <vector>

#include "mixer/emit/emitted_code.h"
#include "mixer/emit/finishing.h"

namespace spvmix::mixer {

namespace {

/// By id: whether a root reaches it.
std::vector<bool> findReached(const ValueFlow& flow, std::span<const uint32_t> roots, ValueFlow::Direction direction) {
    std::vector<bool> isReached(flow.idBound());
    for (const uint32_t root : roots) {
        flow.spread(root, direction, [&](uint32_t id) {
            if (isReached[id]) return false;
            isReached[id] = true;
            return true;
        });
    }
    return isReached;
}

bool canBeContracted(Instruction instruction) {
    const spv::Op opcode = instruction.opcode();
    return opcode == spv::OpFNegate || opcode == spv::OpFAdd || opcode == spv::OpFSub || opcode == spv::OpFMul ||
           opcode == spv::OpFDiv || (opcode >= spv::OpFRem && opcode <= spv::OpDot) || opcode == spv::OpExtInst;
}

/// The capability for choosing an element of this type from an array, differently in each invocation.
spv::Capability nonUniformCapabilityOf(Instruction element, uint32_t storage) {
    if (storage == spv::StorageClassUniform) return spv::CapabilityUniformBufferArrayNonUniformIndexing;
    if (element.is(spv::OpTypeStruct)) return spv::CapabilityStorageBufferArrayNonUniformIndexing;
    const bool isStorage = element.is(spv::OpTypeImage) && element[7] == 2;
    if (element.is(spv::OpTypeImage) && element[3] == spv::DimBuffer) {
        return isStorage ? spv::CapabilityStorageTexelBufferArrayNonUniformIndexing
                         : spv::CapabilityUniformTexelBufferArrayNonUniformIndexing;
    }
    return isStorage ? spv::CapabilityStorageImageArrayNonUniformIndexing
                     : spv::CapabilitySampledImageArrayNonUniformIndexing;
}

/// The type of the descriptor that an access chain picks from an array. Empty for any other instruction.
Instruction pickedDescriptor(const ValueFlow& flow, Instruction chain) {
    if (!chain.is(spv::OpAccessChain)) return {};
    const Instruction pointer = flow.typeOf(chain[3]);
    const Instruction array = flow.definitionOf(pointer[3]);
    const bool isDescriptor =
        pointer[2] == spv::StorageClassUniformConstant ||
        ((pointer[2] == spv::StorageClassStorageBuffer || pointer[2] == spv::StorageClassUniform) &&
         flow.definitionOf(chain[3]).is(spv::OpVariable));
    return isDescriptor && (array.is(spv::OpTypeArray) || array.is(spv::OpTypeRuntimeArray))
               ? flow.definitionOf(array[2])
               : Instruction();
}

bool usesDescriptor(const ValueFlow& flow, Instruction instruction) {
    return instruction.is(spv::OpSampledImage) || instruction.is(spv::OpImageTexelPointer) ||
           (instruction.is(spv::OpLoad) && flow.typeOf(instruction[3])[2] == spv::StorageClassUniformConstant);
}

}  // namespace

void markPrecise(Link& link, ir::ModuleWriter& writer) {
    if (link.preciseIds.empty()) return;
    const ValueFlow flow(writer);
    const std::vector<bool> isPrecise = findReached(flow, link.preciseIds.span(), ValueFlow::Direction::ToSources);
    for (uint32_t id = 0; id < isPrecise.size(); ++id)
        if (isPrecise[id] && canBeContracted(flow.definitionOf(id))) writer.decorate(id, spv::DecorationNoContraction);
}

void markNonUniform(Link& link, ir::ModuleWriter& writer) {
    if (link.nonUniformIds.empty()) return;
    const ValueFlow flow(writer);
    const std::vector<bool> varies = findReached(flow, link.nonUniformIds.span(), ValueFlow::Direction::ToUsers);
    const auto isVarying = [&](uint32_t id) { return id < varies.size() && varies[id]; };
    // A fragment of format 1 marks the access chain, not its index.
    std::vector<bool> isRoot(varies.size());
    for (const uint32_t root : link.nonUniformIds) isRoot[root] = true;

    writer.features.remove(spv::CapabilityShaderNonUniform);
    for (uint32_t id = 0; id < varies.size(); ++id) {
        if (!varies[id]) continue;
        const Instruction instruction = flow.definitionOf(id);
        const Instruction picked = pickedDescriptor(flow, instruction);
        if (!picked.words.empty() && (isRoot[id] || isVarying(instruction[4]))) {
            writer.features.add(nonUniformCapabilityOf(picked, flow.typeOf(id)[2]));
        } else if (!usesDescriptor(flow, instruction)) {
            continue;
        }
        writer.features.add(spv::CapabilityShaderNonUniform);
        writer.decorate(id, spv::DecorationNonUniform);
    }
}

}  // namespace spvmix::mixer
