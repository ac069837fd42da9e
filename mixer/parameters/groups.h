#pragma once

#include "mixer/state/linked.h"

namespace spvmix::mixer {

/// The `cbuffer` or `rgroup` that declares a uniform or resource, if one does.
inline const ir::ParameterGroup* blockOf(const LinkedVariable& parameter) {
    const uint32_t block = parameter.declaration->block;
    return block == ir::kNone ? nullptr : &parameter.entry->fragment->blocks[block];
}

inline std::string_view groupOf(const LinkedVariable& parameter) {
    const ir::ParameterGroup* block = blockOf(parameter);
    return block ? std::string_view(block->name.text) : "Globals";
}

}  // namespace spvmix::mixer
