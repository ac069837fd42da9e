// Finds the entry points among the functions of a plain HLSL file.
#pragma once

#include <spvmix/reflection.h>

#include "frontend/dialects/hlsl/signature.h"

namespace spvmix::frontend::hlsl {

inline constexpr ir::Location kFileStart{.line = 1, .column = 1};

struct EntryFunction {
    Stage stage = Stage::Vertex;
    const ast::Node* function = nullptr;
    std::vector<Leaf> leaves;
};

/// Finds the functions that `requests` (`HlslOptions::entries`) name, and the default ones that can go with them.
std::vector<EntryFunction> findEntryFunctions(ast::Nodes declarations, std::span<const std::string> requests,
                                              Reporter& reporter);

}  // namespace spvmix::frontend::hlsl
