// The passes over three-address code. Each expects the markers to be linked, and leaves them so.
#pragma once

#include <optional>
#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// Copies a function into its callers where SPIR-V has no way to call it: it hands out a resource, takes a buffer of an
/// array or an image of another format, or gets a texel offset from its caller. The function itself is left with a
/// fault. It runs before the summary, and does not need the markers linked.
void inlineCalls(Module& module);

DeferredError otherFormatFault(const Symbol& call, Location location);

/// Adds a fault where inlining has brought an atomic operation to an image whose format has none.
void checkImageAtomics(Function& function);

/// Runs `propagateValues` and `simplifyBranches` until little is left to gain.
void foldFunction(Function& function);

/// Whether a sampling instruction has an offset that SPIR-V wants constant, but is not.
bool hasVaryingOffsets(const Function& function);

/// Unrolls the `[unroll]` loops around such offsets, and folds. Gives a fault if one is left, or is out of range.
std::optional<DeferredError> settleOffsets(Function& function);

/// Replaces each `ResourceOf` by the variable that its handle names, or by a `Switch` around each use if several can
/// be.
std::optional<DeferredError> resolveHandles(Function& function);

/// Leaves only the parameters, and a fault for the link that reaches the function.
void abandon(Function& function, DeferredError fault);

/// Hints `kPrecise` at all that feeds a hinted value or a `precise` field. It runs first, as folding drops hinted
/// values.
void spreadPrecise(Function& function);

/// Folds constants, replaces loads by the values stored, and computes nothing twice.
void propagateValues(Function& function);

/// Resolves branches on constants, removes what cannot be reached, and marks ends with `kNeverReached`.
/// True if it removed anything.
bool simplifyBranches(Function& function);

/// Removes unused values, stores to nameless locals that nothing reads, and constructs left empty.
void removeDeadValues(Function& function);

/// The same, but the locals lose their names if keeping their values would ask more of the stage or the device.
void removeDeadValuesButNamedLocals(Function& function);

/// Adds a fault for an `[unroll]` loop whose constant bounds would make an optimiser run out of memory.
void limitUnrolling(Function& function);

}  // namespace spvmix::ir::tac
