// Runs the passes on three-address code, and emits it as a fragment.
#pragma once

#include "ir/fragment/fragment.h"
#include "ir/tac/tac.h"

namespace spvmix::ir::tac {

struct CompileOptions {
    bool sourceLines = false;     // Emit `OpLine`, and fill in `Function::debug`.
    std::string* dump = nullptr;  // If set, receives the code as text, after the passes.
};

/// Summarises each function, runs the passes, and emits it. Code after a jump and a missing final `Return` are fine.
Fragment compile(Module module, const CompileOptions& options = {});

}  // namespace spvmix::ir::tac
