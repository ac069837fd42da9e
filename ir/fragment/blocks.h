// The naming rules for the mixins that are made from blocks.
//
// Block `Studio.Tint` of the file `Paints.sdsl` is the mixin `Studio.Tint@Paints`. Its helpers have an ending after
// that, as in `Studio.Tint@Paints.fragment`. A pass of a surface is a composition that starts with `kPassMixin`.
#pragma once

#include <array>
#include <string_view>

#include "ir/fragment/declarations.h"

namespace spvmix::ir {

inline constexpr std::string_view kPassMixin = "__Pass";

/// The constant buffers that belong to a material. The first holds the uniforms that are in no `cbuffer`.
inline constexpr std::array<std::string_view, 2> kMaterialBuffers{"Globals", "PerMaterial"};

/// Finds which of the material's buffers holds a variable, if any does.
inline uint32_t materialBufferOf(const Declarations& owner, const Variable& variable) {
    if (variable.block == kNone) return 0;
    const ParameterGroup& block = owner.blocks[variable.block];
    for (uint32_t i = 0; i < kMaterialBuffers.size() && !block.isPushConstant; ++i) {
        if (block.name.text == kMaterialBuffers[i]) return i;
    }
    return kNone;
}

/// "Tint" for any mixin of that block. Any other mixin's name stays.
std::string_view declaredName(std::string_view mixin);
/// "Paints" for any mixin of that block. Any other mixin's name stays.
std::string_view fileStemOf(std::string_view mixin);

}  // namespace spvmix::ir
