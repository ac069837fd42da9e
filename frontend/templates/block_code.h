// What a block's `Main` does, read from the fragments of the block and its bases.
#pragma once

#include <set>

#include "ir/fragment/snapshot.h"

namespace spvmix::frontend::templates {

/// An override chain: the shader that started it, and its signature.
using ChainId = std::pair<ir::Hash, ir::Hash>;

struct BlockCode {
    struct Restriction {
        const ir::Fragment* owner = nullptr;
        const ir::StageRestriction* operation = nullptr;
    };

    /// Bases first, and the block last.
    std::vector<const ir::Fragment*> mixins;
    /// It discards, or writes a resource or a stream.
    bool hasEffect = false;
    std::vector<Restriction> restrictions;
    std::set<ChainId> calledChains;
};

ChainId chainOf(const ir::Fragment& fragment, const ir::Method& method);

/// `entry` indexes the block's methods.
BlockCode readBlockCode(const ir::ResolvedFragment& block, size_t entry);

}  // namespace spvmix::frontend::templates
