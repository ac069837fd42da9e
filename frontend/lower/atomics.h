// The `Interlocked` family, which is both a set of functions and a set of methods of byte-address buffers.
#pragma once

#include <algorithm>
#include <array>

#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {

/// `others`, and then the family. `places` is 1 if the first argument is the target itself, and 0 if it is an address.
template <size_t Count>
constexpr auto withAtomics(const std::array<Intrinsic, Count>& others, RValue (*lower)(Invocation&), uint8_t places) {
    const auto changing = [&](std::string_view name, spv::Op onInt, spv::Op onUint) {
        return Intrinsic{name, 2, 3, lower, Domain::Any, {0, onInt, onUint}, static_cast<uint8_t>(0b100 | places)};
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
        {"InterlockedCompareExchange", 4, 4, lower, Domain::Any, kCompare, static_cast<uint8_t>(0b1000 | places)},
        {"InterlockedCompareStore", 3, 3, lower, Domain::Any, kCompare, places},
    });
    std::array<Intrinsic, Count + std::tuple_size_v<decltype(family)>> joined{};
    std::copy(family.begin(), family.end(), std::copy(others.begin(), others.end(), joined.begin()));
    return joined;
}

}  // namespace spvmix::frontend::sema
