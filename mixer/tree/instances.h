#pragma once

#include "mixer/state/link.h"

namespace spvmix::mixer {

/// Fetches fragments and binds their link-time arguments, making each instance once.
class Instances {
public:
    explicit Instances(Link& link) : link_(link), known_(link.arena, 512) {}

    /// Compiles the mixins that a node lists, and appends them. One that fails is reported and left out.
    void addListed(const Node& node, ir::ArenaVector<CompiledMixin*>& instances);
    /// Compiles one mixin. On failure it reports why, and returns null.
    CompiledMixin* ofListed(const Composition::Mixin& mixin, const Node& node);
    /// Compiles the type of the slot that a node fills. On failure it reports why, and returns null.
    CompiledMixin* ofSlotType(const Node& node);

private:
    const ir::ResolvedFragment* fetch(std::string_view name, std::span<const std::string> arguments, const Node& node,
                                      const Composition::Origin& origin);
    CompiledMixin* ofMixin(const Composition::Mixin& mixin, const ir::ResolvedFragment& resolved);
    CompiledMixin* ofNamedClass(const CompiledMixin& namer, ir::ClassIndex index, const ir::ResolvedFragment& resolved);
    CompiledMixin* make(ir::Hash identity, const ir::ResolvedFragment& resolved, const LinkArgument* arguments);

    Link& link_;
    ir::HashTable<CompiledMixin*> known_;
    uint32_t count_ = 0;
};

}  // namespace spvmix::mixer
