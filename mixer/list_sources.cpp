// The shaders and files that a link depends on.
#include <algorithm>
#include <tuple>
#include <utility>

#include "mixer/state/passes.h"

namespace spvmix::mixer {

std::vector<UsedSource> listSources(Link& link) {
    std::vector<UsedSource> sources;
    sources.reserve(link.entries.size());
    ir::HashTable<bool> isListed(link.arena, 256);
    ir::ArenaVector<const ir::ResolvedFragment*> fragments(link.arena, link.entries.size());
    const auto add = [&](const ir::ResolvedFragment* resolved) {
        if (!std::exchange(isListed[ir::combine(0, reinterpret_cast<uintptr_t>(resolved))], true))
            fragments.push(resolved);
    };
    // The mixin that is generated for choices has no source.
    for (const NodeMixin* entry : link.entries)
        if (entry->instance->resolved) add(entry->instance->resolved);
    // The bases join the list on the way.
    for (size_t i = 0; i < fragments.size(); ++i) {
        const ir::ResolvedFragment& resolved = *fragments[i];
        link.snapshot.addSources(resolved, sources);
        for (const ir::ResolvedFragment* base : resolved.bases) add(base);
    }

    const auto keyOf = [](const UsedSource& source) { return std::tie(source.file, source.shader); };
    std::sort(sources.begin(), sources.end(), [&](const auto& a, const auto& b) { return keyOf(a) < keyOf(b); });
    const auto areEqual = [&](const UsedSource& a, const UsedSource& b) { return keyOf(a) == keyOf(b); };
    sources.erase(std::unique(sources.begin(), sources.end(), areEqual), sources.end());
    return sources;
}

}  // namespace spvmix::mixer
