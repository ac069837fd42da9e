// Keeps the names of the source from meaning something else in the target's language.
#pragma once

#include <spvmix/target.h>

#include <spirv_cross/spirv_cross.hpp>

#include "backend/rewrite/parsed_module.h"

namespace spvmix::backend {

/// Gives functions, private variables and structs a prefix, as no host refers to them. Resources, buffers, their
/// members and the entry point keep their names, but for those that the target reserves.
void avoidNameClashes(spirv_cross::Compiler& compiler, const ParsedModule& module, Target target);

}  // namespace spvmix::backend
