#pragma once

#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// Prints a function, one instruction a line. Values are numbered as they appear, so removed instructions leave no
/// gaps.
std::string dump(const Function& function);

}  // namespace spvmix::ir::tac
