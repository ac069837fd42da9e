// Finds what an instruction asks of the device and of the stage, beyond what its opcode says.
#include <algorithm>

#include "ir/tac/emit/emit.h"
#include "ir/tac/opcodes.h"
#include "ir/types/sparse_opcodes.h"

namespace spvmix::ir::tac {
namespace {

bool readsAttachment(const Function& function, const Instruction& instruction) {
    return instruction.isCore(spv::OpImageRead) &&
           function.typeOf(function.operandsOf(instruction)[0]).traits().kind == ResourceKind::InputAttachment;
}

void addImageFeatures(const Function& function, const Instruction& instruction, Features& features) {
    const auto operands = function.operandsOf(instruction);
    const auto mask = std::find_if(operands.begin(), operands.end(),
                                   [](Operand operand) { return operand.kind == OperandKind::Literal; });
    if (mask != operands.end()) {
        if ((mask->index & (spv::ImageOperandsOffsetMask | spv::ImageOperandsConstOffsetsMask)) != 0) {
            features.add(spv::CapabilityImageGatherExtended);
        }
        if ((mask->index & spv::ImageOperandsMinLodMask) != 0) features.add(spv::CapabilityMinLod);
    }
    const bool reads = withoutSparse(instruction.code) == spv::OpImageRead;
    if (!reads && instruction.code != spv::OpImageWrite) return;
    if (readsAttachment(function, instruction)) return;
    if (function.typeOf(operands[0]).traits().format != spv::ImageFormatUnknown) return;
    features.add(reads ? spv::CapabilityStorageImageReadWithoutFormat : spv::CapabilityStorageImageWriteWithoutFormat);
}

void addIndexingFeatures(const Function& function, const Instruction& chain, Features& features) {
    const auto operands = function.operandsOf(chain);
    const Type& array = function.typeOf(operands[0]);
    if (operands.size() < 2 || operands[1].isConstant() || chain.storage == Storage::Function) return;
    const Type element = array.element();
    if (!array.is(TypeKind::Array) || !element.is(TypeKind::Resource)) return;
    switch (element.traits().kind) {
        case ResourceKind::Image: return features.add(spv::CapabilityStorageImageArrayDynamicIndexing);
        case ResourceKind::TexelBuffer: return features.add(spv::CapabilityUniformTexelBufferArrayDynamicIndexing);
        case ResourceKind::StorageTexelBuffer:
            return features.add(spv::CapabilityStorageTexelBufferArrayDynamicIndexing);
        case ResourceKind::StorageBuffer: return features.add(spv::CapabilityStorageBufferArrayDynamicIndexing);
        case ResourceKind::ConstantBuffer: return features.add(spv::CapabilityUniformBufferArrayDynamicIndexing);
        default: return features.add(spv::CapabilitySampledImageArrayDynamicIndexing);
    }
}

bool ordersWorkgroupMemory(const Function& function, const Instruction& instruction) {
    if (!instruction.isCore(spv::OpControlBarrier) && !instruction.isCore(spv::OpMemoryBarrier)) return false;
    const auto operands = function.operandsOf(instruction);
    const Operand scope = operands[operands.size() - 2];
    return scope.isConstant() && function.constants[scope.index].lane(0) == spv::ScopeWorkgroup;
}

/// Whether ray flags hold `RAY_FLAG_SKIP_TRIANGLES` or its twin, as far as this function's constants tell.
bool skipsPrimitives(const Function& function, Operand flags, int depth = 4) {
    constexpr uint32_t kSkips = uint32_t{spv::RayFlagsSkipTrianglesKHRMask} | uint32_t{spv::RayFlagsSkipAABBsKHRMask};
    if (flags.isConstant()) return (function.constants[flags.index].lane(0) & kSkips) != 0;
    if (!flags.isValue() || depth == 0) return false;
    const Instruction& source = function.code[flags.index];
    if (!source.isCore(spv::OpBitwiseOr) && !source.isCore(spv::OpSelect)) return false;
    const auto parts = function.operandsOf(source).last(2);
    return skipsPrimitives(function, parts[0], depth - 1) || skipsPrimitives(function, parts[1], depth - 1);
}

}  // namespace

void addRequirements(const Function& function, const Instruction& instruction, ir::Function& out) {
    const OpcodeTraits& traits = traitsOf(instruction);
    // The grammar lists a kernel's capability first.
    const spv::Capability capability =
        instruction.isCore(spv::OpConvertUToPtr) ? spv::CapabilityPhysicalStorageBufferAddresses : traits.capability;
    if (capability != spv::CapabilityShader) out.features.add(capability);
    if ((instruction.hints & kNonUniform) != 0) out.features.add(spv::CapabilityShaderNonUniform);
    const bool isAtomic =
        instruction.op == Op::Core && instruction.code >= spv::OpAtomicLoad && instruction.code <= spv::OpAtomicXor;
    if (isAtomic && ir::traitsOf(instruction.type.scalarKind()).bytes == 8)
        out.features.add(spv::CapabilityInt64Atomics);
    const bool isQuery = instruction.isCore(spv::OpRayQueryInitializeKHR);
    if ((isQuery || instruction.isCore(spv::OpTraceRayKHR)) &&
        skipsPrimitives(function, function.operandsOf(instruction)[isQuery ? 2 : 1]))
        out.features.add(spv::CapabilityRayTraversalPrimitiveCullingKHR);
    if (instruction.isCore(spv::OpAccessChain)) addIndexingFeatures(function, instruction, out.features);
    if (const spv::Op opcode = withoutSparse(instruction.code);
        instruction.op == Op::Core && opcode >= spv::OpImageSampleImplicitLod && opcode <= spv::OpImageWrite) {
        addImageFeatures(function, instruction, out.features);
    }

    StageMask allowed = ordersWorkgroupMemory(function, instruction) ? maskOf(Stage::Compute) : traits.stages;
    if (readsAttachment(function, instruction)) allowed = maskOf(Stage::Fragment);
    const auto isSame = [&](const StageRestriction& known) { return known.allowed == allowed; };
    if (allowed == kAllStages || std::any_of(out.restrictions.begin(), out.restrictions.end(), isSame)) return;
    std::string_view name = instruction.spelling.empty() ? traits.name : instruction.spelling;
    if (instruction.op == Op::Discard && instruction.spelling != "clip") name = "discard";
    out.restrictions.push_back({allowed, std::string(name), instruction.location});
}

}  // namespace spvmix::ir::tac
