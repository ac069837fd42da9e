// Hashes that tell whether two programs lay out their parameters alike.
#pragma once

#include "runtime/program/layout.h"

namespace spvmix::runtime {

/// Equal for types whose bytes mean the same, whatever their names.
uint64_t layoutHash(const ValueType& type);

/// Fills in the groups and the signature of each part that the program uses.
void signParts(DeviceState& device, const Reflection& reflection, bool hasImmutableSamplers, PipelineLayout& layout);

}  // namespace spvmix::runtime
