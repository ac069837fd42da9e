// Checks the bodies and initialisers of one declared shader.
#pragma once

#include <memory>

#include "frontend/sema/names/shader_context.h"
#include "frontend/sema/tree/checked_tree.h"

namespace spvmix::frontend::sema {

struct CheckedShader {
    CheckedShader(const Interface& interface, Resolver& resolver)
        : declarations(interface.declarations), context(interface, declarations, resolver) {}

    /// All of them but `macros` and the files' text. `warnings` has those of `declare` too.
    ir::Declarations declarations;
    /// Keeps alive the interfaces of slot types, into which the tree points.
    ShaderContext context;
    CheckedTree tree;
    /// In the order by which `declarations` and the symbols of direct calls number them.
    std::vector<CheckedFunction> functions;
    /// If so, it cannot be lowered. `errors` has those that `declare` has not reported.
    bool hasErrors = false;
    Diagnostics errors;
};

/// Asks the resolver for the types of the slots that the bodies use, and adds them to `dependencies`. Never null.
///
/// In a mixin, errors in a function's body do not fail the shader, since working libraries have many in methods that
/// nothing calls. They become warnings, and the function keeps them for a link that reaches it.
std::unique_ptr<CheckedShader> check(const Interface& interface, Resolver& resolver);

}  // namespace spvmix::frontend::sema
