#include "mixer/tree/macros.h"

namespace spvmix::mixer {

ir::MacroSet extendMacros(const ir::MacroSet& inherited, std::span<const Composition::Macro> own, ir::Arena& arena) {
    if (own.empty()) return inherited;
    ir::ArenaVector<const Composition::Macro*> sorted(arena, inherited.macros.size() + own.size());
    sorted.append(inherited.macros);
    for (const Composition::Macro& macro : own) {
        auto* place = std::partition_point(sorted.begin(), sorted.end(), [&](auto* m) { return m->name < macro.name; });
        if (place == sorted.end() || (*place)->name != macro.name) {
            sorted.extend(1);
            std::copy_backward(place, sorted.end() - 1, sorted.end());
        }
        *place = &macro;
    }
    ir::Hash hash = 0;
    for (const auto* macro : sorted) hash = ir::combine(hash, ir::hashBytes(macro->name), ir::hashBytes(macro->value));
    return {sorted.span(), hash};
}

}  // namespace spvmix::mixer
