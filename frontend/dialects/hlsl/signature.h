// An entry point's parameters and result, taken apart into the values that have a semantic.
#pragma once

#include <unordered_map>

#include "frontend/source/reporter.h"
#include "frontend/syntax/ast.h"

namespace spvmix::frontend::hlsl {

struct Leaf {
    const ast::Node* root = nullptr;       // A parameter, or the function for its result.
    std::vector<const ast::Node*> fields;  // From the root to the value.
    std::string semantic;
    uint32_t modifiers = 0;  // `ast::Modifier` bits.
    bool isOutput = false;

    const ast::Node& declaration() const { return fields.empty() ? *root : *fields.back(); }
};

/// The structs and typedefs of a file, by name.
using TypeNodes = std::unordered_map<std::string_view, std::vector<const ast::Node*>>;

/// Lists the scalars, vectors and matrices of a signature in declaration order, the result first. An `inout` value is
/// there twice. Faults are reported.
std::vector<Leaf> flattenSignature(const ast::Node& function, const TypeNodes& types, Reporter& reporter);

/// These accessors take a Variable, or a Function for its result.
const ast::Node& typeOf(const ast::Node& declaration);
ast::Nodes sizesOf(const ast::Node& declaration);
const ast::Node* findAttribute(const ast::Node& declaration, std::string_view name);

bool isInput(const ast::Node& parameter);

}  // namespace spvmix::frontend::hlsl
