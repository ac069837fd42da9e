#pragma once

#include "mixer/state/link.h"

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

/// The packing of a uniform that is declared in `block`, which may be null.
inline ir::LayoutRules rulesFor(const Link& link, const ir::ParameterGroup* block) {
    const ir::LayoutRules rules = ir::rulesOf(link.layout);
    if (!block || block->needsBinding()) return rules;
    return ir::storageRulesOf(link.layout, link.plainFile != nullptr).value_or(rules);
}

inline const ir::RequestedBinding& requestOf(const Descriptor& descriptor) {
    return descriptor.buffer ? descriptor.buffer->requested : descriptor.resource->declaration->requested;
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
