// Views of the effect language's nodes. An effect's body holds the statements and expressions of ast.h, where `null`
// is a Name, and these statements:
//
//   using params P;         UsingParams   "P"
//   mixin V;                Mixin         [V]
//   mixin compose s = V;    MixinCompose  "s" [V]; `op` is Add for `+=`
//   mixin macro M = e;      MixinMacro    "M" [e]
//   mixin macro P.k;        MixinMacro    "k" [P.k]
//   mixin child C = V;      MixinChild    "C" [V]; `mixin child X;` is "X" [X]
//   mixin remove V;         MixinRemove   [V]
//   mixin clone V;          MixinClone    [V?]
//
// V is a Name (`X` or `X<e, ...>`), a Member (`P.k`), a Paren (`(e)`) or a String.
#pragma once

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::ast {

struct Effect {
    const Node& node;

    std::string_view name() const { return node.text; }
    Nodes statements() const { return node.children(); }
};

struct Params {
    const Node& node;

    std::string_view name() const { return node.text; }
    /// Variables.
    Nodes keys() const { return node.children(); }
};

}  // namespace spvmix::frontend::ast
