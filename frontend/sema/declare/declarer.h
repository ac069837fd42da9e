// The steps of `declare`. They fill in one Interface, and evaluate types and constants with a Checker.
#pragma once

#include "frontend/sema/names/shader_context.h"

namespace spvmix::frontend::sema {

class Checker;

/// Declarations of one level: a file's or a shader's.
struct DeclContext {
    Interface& interface;
    ShaderContext& context;
    Checker& checker;
    MemberTable& table;

    bool isFile() const { return &table == &interface.fileMembers; }
    /// Reports it instead if the level already has a rival of that name.
    bool add(Member member) const;
    void addBroken(const Node& node) const {
        table.add({.kind = kBroken, .name = std::string(node.text), .node = &node});
    }
    uint32_t addVariable(ir::Variable variable, const Node* node) const;
};

/// False if one cannot be had.
bool addDeclaredBases(const DeclContext& level);
bool addHiddenBases(const DeclContext& level);

/// Slots, and variables that are not `static`, in merged order.
void declareVariables(const DeclContext& level, ast::Nodes members);
/// Those that are `static`, or `const` with a value that is not known until the shader runs.
void declareStatics(const DeclContext& level, ast::Nodes members);
void declareFunctions(const DeclContext& level, ast::Nodes members);

/// Whether it is declared like a constant, whether or not its value turns out to be one.
bool looksConstant(const Node& variable);
bool isSpecialisationConstant(const Node& variable);
uint8_t interpolationOf(const Node& variable);

/// Calls `visit` for each member, and for those of its blocks in their place.
template <class Visit>
void forEachMember(ast::Nodes members, const Visit& visit) {
    for (const Node* member : members) {
        if (member->is(Kind::CBuffer) || member->is(Kind::TBuffer) || member->is(Kind::RGroup)) {
            forEachMember(ast::Aggregate{*member}.members(), visit);
        } else {
            visit(*member);
        }
    }
}

}  // namespace spvmix::frontend::sema
