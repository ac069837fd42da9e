// Apart from the rest of the disk cache, because any change to the compiler rebuilds it.
#include <spvmix/internal/compiler_identity.h>

#include "spvmix_compiler_identity.h"

namespace spvmix::frontend {

const char* compilerIdentity() {
    return kCompilerIdentity;
}

}  // namespace spvmix::frontend
