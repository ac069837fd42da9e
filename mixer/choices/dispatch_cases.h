// mixer/bind/dispatch.h under an assumption about the selection. Null means that the selection does not link.
#pragma once

#include "mixer/choices/choices.h"

namespace spvmix::mixer {

struct Callee {
    const Override* method = nullptr;
    Condition context;  // The selections that share one copy of its function.

    bool operator==(const Callee&) const = default;
};

/// `block` is that of `BlockDispatch`.
Callee dispatchCase(Link& link, Assumption& assumption, ChoiceEntry& caller, ChoiceNode& node, const ir::Symbol& call,
                    const CompiledMixin* block);

/// The method number `index` of an entry, which the selection has.
Callee calleeAt(Link& link, Assumption& assumption, ChoiceEntry& entry, uint32_t index);

ChoiceEntry* findOwnerCase(Link& link, Assumption& assumption, ChoiceEntry& user, ChoiceNode& node,
                           const ir::Symbol& member);

}  // namespace spvmix::mixer
