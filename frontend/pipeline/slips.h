// Warnings for a semantic or attribute that is one slip of the keys from a known one. Users may make up their own, so
// nothing else would notice.
#pragma once

#include "frontend/source/reporter.h"
#include "frontend/syntax/ast.h"

namespace spvmix::frontend {

/// Looks at declarations as they were written, so call it before a dialect adds its own.
void warnOfSlips(const ast::File& file, Reporter& reporter);

}  // namespace spvmix::frontend
