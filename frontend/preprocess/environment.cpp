#include "frontend/preprocess/environment.h"

#include <algorithm>

namespace spvmix::frontend {

std::string_view identifierOf(const Macro& macro) {
    return std::string_view(macro.name).substr(0, macro.name.find('('));
}

const Macro* findMacro(std::span<const Macro> macros, std::string_view identifier) {
    auto found = std::find_if(macros.rbegin(), macros.rend(),
                              [&](const Macro& macro) { return identifierOf(macro) == identifier; });
    return found == macros.rend() ? nullptr : &*found;
}

bool MacroUse::asksFor(std::string_view name) const {
    return std::binary_search(asked.begin(), asked.end(), ir::hashBytes(name.substr(0, name.find('('))));
}

bool MacroUse::holdsFor(std::span<const Macro> macros) const {
    auto isUnchanged = [&](const Macro& before) {
        const Macro* now = findMacro(macros, identifierOf(before));
        return now && now->name == before.name && now->value == before.value;
    };
    auto isNew = [&](const Macro& now) { return asksFor(now.name) && !findMacro(defined, identifierOf(now)); };
    return std::all_of(defined.begin(), defined.end(), isUnchanged) &&
           std::none_of(macros.begin(), macros.end(), isNew);
}

}  // namespace spvmix::frontend
