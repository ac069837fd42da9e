// The bindings of a plain HLSL file. They follow from its declarations alone, so all its stages agree on them.
#pragma once

#include "frontend/sema/declare/declarer.h"

namespace spvmix::frontend::sema {

/// Far above any device's limit, and low enough for tables indexed by set or binding.
inline constexpr uint32_t kMaxSet = 65'535;
inline constexpr uint32_t kMaxBinding = 65'535;

char registerClassOf(const Type& resource);

/// The set of what names none. Zero in a mixin.
uint32_t defaultSet(const DeclContext& level);

/// Gives a register its binding; `requested` comes with its space. Returns what is wrong, if anything.
std::string bindRegister(const DeclContext& level, char letter, uint32_t number, ir::RequestedBinding& requested);

/// Gives each resource and buffer that asks for no binding the lowest free one of its set, in declaration order.
void bindUnregistered(const DeclContext& level);

}  // namespace spvmix::frontend::sema
