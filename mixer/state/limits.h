// Bounds that turn a runaway composition into a quick error.
#pragma once

#include <cstdint>

namespace spvmix::mixer {

inline constexpr uint32_t kMaxCompositionDepth = 256;
inline constexpr uint32_t kMaxEntries = 1'000'000;  // Mixins, counted once for each node that has them.
inline constexpr uint32_t kMaxCallDepth = 2048;
/// Of code after unrolling. Below SPIR-V's bound on ids, since each id takes at least two words to define.
inline constexpr uint64_t kMaxCodeWords = 6'000'000;
inline constexpr uint32_t kMaxIdBound = 4'194'303;
inline constexpr uint32_t kMaxStructMembers = 16383;  // SPIR-V's own.
inline constexpr uint32_t kMaxVariables = 60'000;     // An entry point lists them all in one instruction.
inline constexpr uint32_t kMaxBufferBytes = 1U << 30;
inline constexpr uint32_t kMaxLocations = 128;

}  // namespace spvmix::mixer
