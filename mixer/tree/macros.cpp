#include "mixer/tree/macros.h"

#include <algorithm>

namespace spvmix::mixer {

ir::MacroSet extendMacros(const ir::MacroSet& inherited, std::span<const Composition::Macro> own, ir::Arena& arena) {
    if (own.empty()) return inherited;
    using MacroPointer = const Composition::Macro*;
    const std::span<MacroPointer> added = arena.array<MacroPointer>(own.size());
    for (size_t i = 0; i < own.size(); ++i) added[i] = &own[i];
    // Of those with one name the last comes first, and is the one to stay.
    std::sort(added.begin(), added.end(), [](MacroPointer a, MacroPointer b) {
        const int order = a->name.compare(b->name);
        return order != 0 ? order < 0 : a > b;
    });
    const auto addedEnd = std::unique(added.begin(), added.end(), [](auto* a, auto* b) { return a->name == b->name; });

    auto* first = arena.uninitialised<MacroPointer>(inherited.macros.size() + own.size());
    const std::span<MacroPointer> sorted(
        first, std::set_union(added.begin(), addedEnd, inherited.macros.begin(), inherited.macros.end(), first,
                              [](auto* a, auto* b) { return a->name < b->name; }));
    ir::Hash hash = 0;
    for (const auto* macro : sorted) hash = ir::combine(hash, ir::hashBytes(macro->name), ir::hashBytes(macro->value));
    return {sorted, hash};
}

}  // namespace spvmix::mixer
