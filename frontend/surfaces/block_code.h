// Summarises what a block's `Main` does, with the initialisers of the statics that it uses, read from the fragments of
// the block and its bases.
#pragma once

#include <set>

#include "ir/fragment/snapshot.h"

namespace spvmix::frontend::surfaces {

struct BlockCode {
    struct Restriction {
        const ir::Fragment* owner = nullptr;
        const ir::StageRestriction* operation = nullptr;
    };

    /// Bases first, and the block last.
    std::vector<const ir::Fragment*> mixins;
    /// It discards, or writes a resource or a stream.
    bool hasEffect = false;
    /// Each by its owner and name. Blocks that have a base in common share its statics.
    std::set<ir::Hash> usedStatics;
    std::set<ir::Hash> writtenStatics;  // Other than by their own initialisers.
    std::vector<Restriction> restrictions;
};

/// `entry` indexes the block's methods.
BlockCode readBlockCode(const ir::ResolvedFragment& block, size_t entry);

}  // namespace spvmix::frontend::surfaces
