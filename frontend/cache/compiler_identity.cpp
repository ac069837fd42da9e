// The compiler's identity has a file of its own, because any change to the compiler rebuilds it.
#include <spvmix/internal/compiler_identity.h>

#include "spvmix_compiler_identity.h"

namespace spvmix::frontend {

const char* compilerIdentity() {
    return kCompilerIdentity;
}

}  // namespace spvmix::frontend
