// The steps that need the whole program, and so decode its emitted code. Each returns at once from a program that
// lacks its construct.
#pragma once

#include "ir/spirv/module_writer.h"
#include "mixer/state/link.h"

namespace spvmix::mixer {

/// Keeps each `discard` a demotion if a derivative can follow any, and otherwise makes it `OpKill`, which every device
/// has.
void settleDiscards(Link& link, ir::ModuleWriter& writer);

/// Decorates all arithmetic that feeds a `precise` value `NoContraction`.
void markPrecise(Link& link, ir::ModuleWriter& writer);

/// Decorates each descriptor that a `NonUniformResourceIndex` chooses `NonUniform`, and declares the capabilities.
void markNonUniform(Link& link, ir::ModuleWriter& writer);

/// Gives a format to the images without one that atomics reach, and under `fixedImageFormats` to all.
void settleImageFormats(Link& link, ir::ModuleWriter& writer);

/// Mends the pointers into a constant buffer that the host's layout has made push constants.
void retypePushedPointers(Link& link, ir::ModuleWriter& writer);

/// Sets `compares` on the samplers of sampled textures.
void findComparingSamplers(Link& link, const ir::ModuleWriter& writer);

void declareNarrowStorage(Link& link, ir::ModuleWriter& writer);

}  // namespace spvmix::mixer
