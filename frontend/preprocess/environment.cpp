#include "frontend/preprocess/environment.h"

#include <algorithm>
#include <unordered_map>

namespace spvmix::frontend {

std::string_view identifierOf(const Macro& macro) {
    return std::string_view(macro.name).substr(0, macro.name.find('('));
}

bool MacroUse::asksFor(std::string_view name) const {
    return std::binary_search(asked.begin(), asked.end(), ir::hashBytes(name.substr(0, name.find('('))));
}

bool MacroUse::holdsFor(std::span<const Macro> macros) const {
    std::unordered_map<std::string_view, const Macro*> wanted;
    for (const Macro& macro : macros) {
        if (asksFor(macro.name)) wanted[identifierOf(macro)] = &macro;
    }
    size_t unseen = wanted.size();
    for (const Macro& before : defined) {
        const auto now = wanted.find(identifierOf(before));
        if (now == wanted.end()) return false;
        if (now->second == nullptr) continue;  // It is listed again for each block that read it.
        if (now->second->name != before.name || now->second->value != before.value) return false;
        now->second = nullptr;
        --unseen;
    }
    return unseen == 0;
}

}  // namespace spvmix::frontend
