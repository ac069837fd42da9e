// Alone in its file, as any edit of the project changes it.
#include "spvmix_compiler_identity.h"

namespace spvmix::tools {

const char* builderIdentity() {
    return kCompilerIdentity;
}

}  // namespace spvmix::tools
