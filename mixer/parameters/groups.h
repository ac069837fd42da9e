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

inline bool namesSet(const ir::RequestedBinding& request) {
    return request.set != 0 || request.namesSetZero;
}

/// Of the parts of one buffer, the first to ask for a binding decides it, and the first to name a set decides that.
inline void mergeRequest(ir::RequestedBinding& merged, const ir::RequestedBinding& part) {
    if (merged.binding == ir::kNone) merged.binding = part.binding;
    if (namesSet(merged)) return;
    merged.set = part.set;
    merged.namesSetZero = part.namesSetZero;
}

}  // namespace spvmix::mixer
