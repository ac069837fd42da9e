// Barriers and atomic operations.
#include "frontend/lower/atomics.h"
#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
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
    return Invocation::nothing();
}

/// Nothing, after an error, if no atomic operation can reach it.
std::optional<Operand> atomicPointer(Invocation& call, const Value& target) {
    if (target.is(Category::Place) &&
        (target.storage == Storage::StorageBuffer || target.storage == Storage::Workgroup)) {
        return call.lowerer.checkWritable(target) ? std::optional(call.lowerer.pointerTo(target)) : std::nullopt;
    }
    if (!target.is(Category::Texel)) {
        call.reject("works only on 'groupshared' variables and the elements of 'RW' buffers and textures");
        return std::nullopt;
    }
    if (!call.lowerer.checkWritable(target)) return std::nullopt;
    // A link gives an image without a format the one that atomics need.
    const uint32_t format = target.stored.traits().format;
    const bool isOneWord = format == spv::ImageFormatUnknown
                               ? target.stored.element().is(TypeKind::Scalar)
                               : format == spv::ImageFormatR32ui || format == spv::ImageFormatR32i;
    if (!isOneWord) {
        call.reject(
            fmt::format("needs texels of one 32-bit component, which '{}' does not have", target.stored.text()));
        return std::nullopt;
    }
    return call.code.pointer(spv::OpImageTexelPointer, Storage::Image, target.type(),
                             {target.term.id, target.indices[0], call.code.word(0)});
}

RValue interlocked(Invocation& call) {
    return atomicOperation(call, call.arguments[0], 1);
}

constexpr Intrinsic synchronising(std::string_view name, RValue (*lower)(Invocation&)) {
    return {.name = name, .lower = lower, .hasEffect = true};
}

constexpr auto kBarriers = std::to_array<Intrinsic>({
    synchronising("GroupMemoryBarrier", barrier<kGroupMemory, false>),
    synchronising("GroupMemoryBarrierWithGroupSync", barrier<kGroupMemory, true>),
    synchronising("DeviceMemoryBarrier", barrier<kDeviceMemory, false>),
    synchronising("DeviceMemoryBarrierWithGroupSync", barrier<kDeviceMemory, true>),
    synchronising("AllMemoryBarrier", barrier<kGroupMemory | kDeviceMemory, false>),
    synchronising("AllMemoryBarrierWithGroupSync", barrier<kGroupMemory | kDeviceMemory, true>),
});
constexpr auto kSynchronisingIntrinsics = withAtomics(kBarriers, interlocked, 1);

}  // namespace

RValue atomicOperation(Invocation& call, const Value& target, size_t first) {
    Emitter& code = call.code;
    const Type& type = target.type();
    if (!type.is(TypeKind::Scalar) || !isInteger(type.scalarKind())) {
        return call.reject(fmt::format("works on an 'int' or 'uint', not '{}'", type.text()));
    }
    // The words of a byte-address buffer have no sign of their own, so the value's counts.
    const Value& operand = call.arguments[first];
    const bool isSignedWord =
        call.object && operand.type() == intType() && !(operand.term.isLiteral && operand.term.exact >= 0);
    const uint32_t opcode = call.intrinsic.codes.of(isSignedWord ? Scalar::Int : type.scalarKind());
    const bool compares = opcode == spv::OpAtomicCompareExchange;
    const size_t last = compares ? first + 1 : first;
    const RValue comparand = call.argument(first, type);
    const RValue value = compares ? call.argument(last, type) : comparand;
    const std::optional<Operand> pointer = atomicPointer(call, target);
    if (!comparand || !value || !pointer) return {};

    const Operand scope = code.word(target.storage == Storage::Workgroup ? spv::ScopeWorkgroup : spv::ScopeDevice);
    const Operand relaxed = code.word(spv::MemorySemanticsMaskNone);
    const RValue original = compares
                                ? code.op(opcode, type, {*pointer, scope, relaxed, relaxed, value.id, comparand.id})
                                : code.op(opcode, type, {*pointer, scope, relaxed, value.id});
    return Invocation::nothing(call.arguments.size() == last + 1 || call.output(last + 1, original));
}

Intrinsics synchronisingIntrinsics() {
    return kSynchronisingIntrinsics;
}

}  // namespace spvmix::frontend::sema
