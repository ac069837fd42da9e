// The tables of intrinsics, one in each file of this folder, and the functions that several of them use.
#pragma once

#include <algorithm>
#include <array>

#include "frontend/intrinsics/intrinsics.h"

namespace spvmix::frontend::intrinsics {

using Family = std::span<const Intrinsic>;

Family mathIntrinsics();
Family geometryIntrinsics();
Family bitIntrinsics();
Family packingIntrinsics();
Family synchronisingIntrinsics();
Family waveIntrinsics();
Family partitionIntrinsics();
Family residencyIntrinsics();
Family interpolationIntrinsics();
Family tessellationIntrinsics();
Family rayIntrinsics();
Family meshIntrinsics();
Family rayQueryMethods();
Family samplingMethods();
Family imageMethods();
Family attachmentMethods();
Family addressIntrinsics();
Family bufferMethods(const ir::ResourceTraits& traits);
Family outputStreamMethods();

/// Emits the operation of `codes` on each component: SPIR-V's own, or one of GLSL.std.450.
RValue coreOperation(Invocation& call);
RValue extendedOperation(Invocation& call);

/// Takes the last argument of a texture read, if there is one: an `out` for `CheckAccessFullyMapped`.
void takeStatus(Match& match);

/// Takes the arguments after the target of an atomic operation: `values` of them, and an `out` for the old value.
Type takeAtomicValues(Match& match, const Type& type, size_t values);
/// Emits an atomic operation on a scalar in memory or a texel. Its values start at the second argument.
RValue atomicOperation(Invocation& call, const Value& target);

/// `others`, and then the `Interlocked` family, which is both a set of functions and a set of methods of byte-address
/// buffers. `matchOne` and `matchTwo` are for those with one value and with two.
template <size_t Count>
constexpr auto withAtomics(const std::array<Intrinsic, Count>& others, Type (*matchOne)(Match&),
                           Type (*matchTwo)(Match&), RValue (*emit)(Invocation&)) {
    const auto changing = [&](std::string_view name, spv::Op onInt, spv::Op onUint) {
        return Intrinsic{name, 2, 3, matchOne, emit, Domain::Any, {0, onInt, onUint}, Effect::Some};
    };
    constexpr Opcodes kCompare{0, spv::OpAtomicCompareExchange, spv::OpAtomicCompareExchange};
    const auto family = std::to_array<Intrinsic>({
        changing("InterlockedAdd", spv::OpAtomicIAdd, spv::OpAtomicIAdd),
        changing("InterlockedMin", spv::OpAtomicSMin, spv::OpAtomicUMin),
        changing("InterlockedMax", spv::OpAtomicSMax, spv::OpAtomicUMax),
        changing("InterlockedAnd", spv::OpAtomicAnd, spv::OpAtomicAnd),
        changing("InterlockedOr", spv::OpAtomicOr, spv::OpAtomicOr),
        changing("InterlockedXor", spv::OpAtomicXor, spv::OpAtomicXor),
        changing("InterlockedExchange", spv::OpAtomicExchange, spv::OpAtomicExchange),
        {"InterlockedCompareExchange", 4, 4, matchTwo, emit, Domain::Any, kCompare, Effect::Some},
        {"InterlockedCompareStore", 3, 3, matchTwo, emit, Domain::Any, kCompare, Effect::Some},
    });
    std::array<Intrinsic, Count + std::tuple_size_v<decltype(family)>> joined{};
    std::copy(family.begin(), family.end(), std::copy(others.begin(), others.end(), joined.begin()));
    return joined;
}

}  // namespace spvmix::frontend::intrinsics
