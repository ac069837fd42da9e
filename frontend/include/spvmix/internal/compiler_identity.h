#pragma once

namespace spvmix::frontend {

/// A hash of the sources that this compiler was built from.
const char* compilerIdentity();

}  // namespace spvmix::frontend
