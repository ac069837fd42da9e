// An entry point's parameters and result, taken apart into the values that have a semantic.
#pragma once

#include <unordered_map>

#include "frontend/source/reporter.h"
#include "frontend/syntax/ast.h"
#include "ir/fragment/plain_hlsl.h"

namespace spvmix::frontend::hlsl {

struct Leaf {
    const ast::Node* root = nullptr;       // A parameter, or the function for its result.
    std::vector<const ast::Node*> fields;  // From the root to the value.
    std::string semantic;
    uint32_t modifiers = 0;  // `ast::Modifier` bits.
    bool isOutput = false;
    bool isRepeat = false;  // An earlier input is the same system value.
    ir::PortRate rate = ir::PortRate::Single;
    const ast::Node* vertexCount = nullptr;  // If the root is an array of vertices that the stage reads.

    const ast::Node& declaration() const { return fields.empty() ? *root : *fields.back(); }
};

/// The structs and typedefs of a file, by name.
using TypeNodes = std::unordered_map<std::string_view, std::vector<const ast::Node*>>;

/// Lists the scalars, vectors and matrices of a signature in declaration order, the result first. An `inout` value is
/// there twice. Faults are reported.
std::vector<Leaf> flattenSignature(const ast::Node& function, Stage stage, const TypeNodes& types, Reporter& reporter);

/// These accessors take a Variable, or a Function for its result.
const ast::Node& typeOf(const ast::Node& declaration);
ast::Nodes sizesOf(const ast::Node& declaration);
const ast::Node* findAttribute(const ast::Node& declaration, std::string_view name);

bool isInput(const ast::Node& parameter);
/// Whether the adapter has the parameter too, and hands it on: an output stream, or a variable of the stage.
bool isHandedOn(const ast::Node& parameter, Stage stage);
/// Of a patch or a primitive: how many vertices it has. Otherwise null.
const ast::Node* vertexCountOf(const ast::Node& parameter);
/// These take a declaration as one vertex or primitive, if it is a patch, an output stream or an array of them.
const ast::Node& itemTypeOf(const ast::Node& declaration);
ast::Nodes itemSizesOf(const ast::Node& declaration);

}  // namespace spvmix::frontend::hlsl
