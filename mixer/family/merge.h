#pragma once

#include <spvmix/choices.h>

#include <set>

namespace spvmix::mixer {

/// The names of a mixin, and of a macro that it or one of its bases reads.
using MacroReaders = std::set<std::pair<std::string, std::string>>;

/// A composition of which each material is a selection. It looks only at the compositions, and may well not link.
Composition mergeMaterials(std::span<const Composition* const> materials, const MacroReaders& readers,
                           const std::string& from);

/// The macros that count: sorted by name, and of those with one name the last.
std::vector<const Composition::Macro*> effectiveMacros(std::vector<const Composition::Macro*> macros);

}  // namespace spvmix::mixer
