#include "mixer/stages/ray_entries.h"

#include <string>

#include "mixer/bind/dispatch.h"
#include "mixer/state/names.h"

namespace spvmix::mixer {

void pickRayEntries(Link& link, LinkedStage& stage) {
    ir::ArenaVector<OtherEntry> found(link.arena);
    ir::HashTable<uint32_t> positions(link.arena, 16);  // By name, counted from 1.
    for (NodeMixin* entry : link.entries) {
        for (const ir::DeclaredEntryPoint& declared : entry->fragment->entryPoints) {
            const ir::Method& method = entry->fragment->methods[declared.method];
            // The root may have taken in all of a slot's mixin for the sake of its `stage` methods.
            if (declared.stage != stage.stage || !entry->has(method) || (entry->hoistedFrom && !method.isStage))
                continue;
            const std::string name = declared.name + std::string(pathOf(*entry->node, link.arena));
            uint32_t& position = positions[link.plainFile ? ir::combine(0, declared.method) : ir::hashBytes(name)];
            if (position == 0) {
                found.push({link.arena.copyOf(std::string_view(name))});
                position = static_cast<uint32_t>(found.size());
            }
            // An override keeps the place of the first, since hosts refer to these shaders by number.
            if (!entry->node->isIndexed) indexNode(link, *entry->node);
            found[position - 1].call.method = &entry->overrides[declared.method];
        }
    }
    stage.exists = !found.empty();
    if (!stage.exists) return;
    stage.name = found.back().name;
    stage.main = found.back().call;
    stage.others = found.span().first(found.size() - 1);
}

}  // namespace spvmix::mixer
