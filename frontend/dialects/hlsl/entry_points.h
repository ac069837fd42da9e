// Finds the entry points among the functions of a plain HLSL file.
#pragma once

#include <spvmix/hlsl.h>
#include <spvmix/reflection.h>

#include "frontend/dialects/hlsl/signature.h"

namespace spvmix::frontend::hlsl {

inline constexpr ir::Location kFileStart{.line = 1, .column = 1};

struct EntryFunction {
    Stage stage = Stage::Vertex;
    const ast::Node* function = nullptr;
    std::vector<Leaf> leaves;
    bool isPatchFunction = false;  // It is no entry point itself, but goes with the hull stage's.
};

/// Finds the functions that `options` ask for, and the default ones that can go with them.
std::vector<EntryFunction> findEntryFunctions(ast::Nodes declarations, const HlslOptions& options, Reporter& reporter);

}  // namespace spvmix::frontend::hlsl
