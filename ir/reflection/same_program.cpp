#include "ir/reflection/same_program.h"

#include <spvmix/pack.h>

#include <algorithm>

namespace spvmix::ir {

// The encoding has every field, so there is no second list of them to keep right.
bool isSame(const Program& a, const Program& b) {
    return std::ranges::equal(a.words(), b.words()) &&
           encodeReflection(a.reflection()) == encodeReflection(b.reflection());
}

}  // namespace spvmix::ir
