// The passes over three-address code. Each expects the markers to be linked, and leaves them so.
#pragma once

#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// Hints `kPrecise` at all that feeds a hinted value or a `precise` field. It runs first, as folding drops hinted
/// values.
void spreadPrecise(Function& function);

/// Folds constants, replaces loads by the values stored, and computes nothing twice.
void propagateValues(Function& function);

/// Resolves branches on constants, removes what cannot be reached, and marks ends with `kNeverReached`.
/// True if it removed anything.
bool simplifyBranches(Function& function);

/// Removes unused values, stores to locals that nothing reads, and constructs left empty.
void removeDeadValues(Function& function);

/// Adds a fault for an `[unroll]` loop whose constant bounds would make an optimiser run out of memory.
void limitUnrolling(Function& function);

}  // namespace spvmix::ir::tac
