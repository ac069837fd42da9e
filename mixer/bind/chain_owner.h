// Which override chain a method is in. The compiler decides that, unless the shader has bases such as `B<Key>` and
// `B<"A">`: they are one base if `Key` turns out to be `A`, and another base may then be the latest with the method.
#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

ir::Hash findChainOwner(Link& link, const CompiledMixin& mixin, const ir::Method& method);

/// The identity of the shader that started the chain of one of `mixin`'s methods.
inline ir::Hash chainOwnerOf(Link& link, const CompiledMixin& mixin, const ir::Method& method) {
    return method.chainSearchBases == 0 ? mixin.identityOf(method.chainOwner) : findChainOwner(link, mixin, method);
}

}  // namespace spvmix::mixer
