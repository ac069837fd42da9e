#pragma once

#include "ir/tac/emit/word_writer.h"
#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

/// Completes `out`, which `summarise` began, and takes the function's symbols. `simplifyBranches` must have run.
void emit(Function& function, GlobalTable& globals, bool sourceLines, ir::Function& out);

/// Adds the capabilities that one instruction needs, and the stages that it is limited to.
void addRequirements(const Function& function, const Instruction& instruction, ir::Function& out);

}  // namespace spvmix::ir::tac
