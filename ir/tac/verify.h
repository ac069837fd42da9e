#pragma once

#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// The first rule of tac.h that the function breaks; empty if it is well formed.
std::string verify(const Function& function);

}  // namespace spvmix::ir::tac
