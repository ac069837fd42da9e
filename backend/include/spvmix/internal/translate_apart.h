// Translation of stages that will be paired with those of other links.
//
// An OpenGL program has one set of slots and uniform names for all its stages, so stages that know nothing of each
// other must share neither. The other targets bind each stage by itself, or keep the linker's numbers.
#pragma once

#include <spvmix/target.h>

#include <array>

namespace spvmix::backend {

/// A number of slots for each `SlotClass`.
using SlotCounts = std::array<uint32_t, static_cast<size_t>(SlotClass::Buffer) + 1>;

inline bool sharesSlotsBetweenStages(Target target) {
    return target == Target::Glsl || target == Target::Essl;
}

/// Translates one side of a pipeline. Unlike with `translate`, in GLSL the fragment stage has names of its own, and its
/// slots start at `reserved`.
Result<std::vector<TargetCode>> translateApart(const Program& program, const TargetOptions& options,
                                               const SlotCounts& reserved);

/// Raises `reserved` to cover the slots of the stages before the rasteriser.
void reserveSlots(std::span<const TargetCode> code, SlotCounts& reserved);

}  // namespace spvmix::backend
