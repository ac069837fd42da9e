#include "support/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace spvmix::ir {

Hash hashBytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace spvmix::ir
