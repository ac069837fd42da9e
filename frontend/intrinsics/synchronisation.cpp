// Barriers and atomic operations.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

constexpr uint32_t kGroupMemory = spv::MemorySemanticsWorkgroupMemoryMask;
constexpr uint32_t kDeviceMemory =
    uint32_t{spv::MemorySemanticsUniformMemoryMask} | uint32_t{spv::MemorySemanticsImageMemoryMask};

template <uint32_t memory, bool waits>
RValue barrier(Invocation& call) {
    Emitter& code = call.code;
    const Operand scope = code.word(memory == kGroupMemory ? spv::ScopeWorkgroup : spv::ScopeDevice);
    const Operand semantics = code.word(memory | uint32_t{spv::MemorySemanticsAcquireReleaseMask});
    if (waits) {
        code.perform(spv::OpControlBarrier, {code.word(spv::ScopeWorkgroup), scope, semantics});
    } else {
        code.perform(spv::OpMemoryBarrier, {scope, semantics});
    }
    return {};
}

template <size_t values>
Type matchInterlocked(Match& match) {
    const ArgumentFacts& target = match.next();
    if (!target.type.is(TypeKind::Scalar) || !isInteger(target.type.scalarKind()) ||
        ir::traitsOf(target.type.scalarKind()).bytes == 2) {
        match.reject(fmt::format("works on an integer of 32 or 64 bits, not '{}'", target.type.text()));
    }
    if (target.image.is(TypeKind::Resource)) {
        const ir::ResourceTraits& traits = target.image.traits();
        // A link gives an image without a format the one that atomics need.
        const bool isWide = traits.format == spv::ImageFormatR64ui || traits.format == spv::ImageFormatR64i;
        const bool isOneWord =
            traits.format == spv::ImageFormatUnknown
                ? target.image.element().is(TypeKind::Scalar)
                : isWide || traits.format == spv::ImageFormatR32ui || traits.format == spv::ImageFormatR32i;
        if (traits.isWritable && !isOneWord) {
            match.reject(
                fmt::format("needs texels of one 32-bit component, which '{}' does not have", target.image.text()));
        }
    } else if (target.storage != ir::Storage::StorageBuffer && target.storage != ir::Storage::Workgroup) {
        match.reject("works only on 'groupshared' variables and the elements of 'RW' buffers and textures");
    }
    return takeAtomicValues(match, match.take(target.type, Passing::InOut), values);
}

Operand atomicPointer(emit::PlaceEmitter& code, const Value& target) {
    if (!target.is(Value::Form::Texel)) return code.pointerTo(target);
    return code.pointer(spv::OpImageTexelPointer, ir::Storage::Image, target.type(),
                        {target.term.id, target.indices[0], code.word(0)});
}

RValue interlocked(Invocation& call) {
    return atomicOperation(call, call.arguments[0]);
}

constexpr Intrinsic synchronising(std::string_view name, RValue (*emit)(Invocation&)) {
    return {.name = name, .match = noArguments, .emit = emit, .effect = Effect::Some};
}

constexpr auto kBarriers = std::to_array<Intrinsic>({
    synchronising("GroupMemoryBarrier", barrier<kGroupMemory, false>),
    synchronising("GroupMemoryBarrierWithGroupSync", barrier<kGroupMemory, true>),
    synchronising("DeviceMemoryBarrier", barrier<kDeviceMemory, false>),
    synchronising("DeviceMemoryBarrierWithGroupSync", barrier<kDeviceMemory, true>),
    synchronising("AllMemoryBarrier", barrier<kGroupMemory | kDeviceMemory, false>),
    synchronising("AllMemoryBarrierWithGroupSync", barrier<kGroupMemory | kDeviceMemory, true>),
});

constexpr auto kSynchronisingIntrinsics = withAtomics(kBarriers, matchInterlocked<1>, matchInterlocked<2>, interlocked);

}  // namespace

Type takeAtomicValues(Match& match, const Type& type, size_t values) {
    match.takeEach(values, type);
    if (match.remaining() != 0) match.takeOutput(type);
    return {};
}

RValue atomicOperation(Invocation& call, const Value& target) {
    Emitter& code = call.code;
    const Type& type = target.type();
    const uint32_t opcode = call.intrinsic.codes.of(call[1].type.scalarKind());
    const bool compares = opcode == spv::OpAtomicCompareExchange;
    const size_t last = compares ? 2 : 1;
    const RValue comparand = code.convert(call[1], type);
    const RValue value = compares ? code.convert(call[last], type) : comparand;
    const Operand pointer = atomicPointer(call.code, target);
    const Operand scope = code.word(target.storage == ir::Storage::Workgroup ? spv::ScopeWorkgroup : spv::ScopeDevice);
    const Operand relaxed = code.word(spv::MemorySemanticsMaskNone);
    const RValue original = compares ? code.op(opcode, type, {pointer, scope, relaxed, relaxed, value.id, comparand.id})
                                     : code.op(opcode, type, {pointer, scope, relaxed, value.id});
    if (call.arguments.size() > last + 1) call.output(last + 1, original);
    return {};
}

Family synchronisingIntrinsics() {
    return kSynchronisingIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
