// The variants that a surface's keywords give.
#pragma once

#include <spvmix/surface.h>

namespace spvmix::frontend::surfaces {

using Macros = std::vector<Composition::Macro>;

/// The macros of each variant: `given`, with the keywords set anew. If there are very many, only those variants in
/// which one keyword is off its default, and the one in which all have their last value.
std::vector<Macros> variantsOf(std::span<const Keyword> keywords, Macros given);

/// Appends the properties of another variant whose keys are new.
void addNewProperties(const ShaderDescription& variant, ShaderDescription& merged);

}  // namespace spvmix::frontend::surfaces
