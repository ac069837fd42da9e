// Views that name the parts of expressions and statements, so that no caller reads a child by its number. Each asserts
// the kind of its node. The views of declarations are in ast.h.
#pragma once

#include <cassert>

#include "frontend/syntax/ast.h"

namespace spvmix::frontend::ast {

template <Kind... kinds>
struct View {
    explicit View(const Node& viewed) : node(viewed) { assert((viewed.is(kinds) || ...)); }
    const Node& node;
};

struct ParenExpr : View<Kind::Paren> {
    using View::View;
    const Node& inner() const { return *node.child(0); }
};

/// The member's name is the node's text.
struct MemberExpr : View<Kind::Member> {
    using View::View;
    const Node& object() const { return *node.child(0); }
    Nodes templateArguments() const { return node.children().subspan(1); }
};

struct IndexExpr : View<Kind::Index> {
    using View::View;
    const Node& object() const { return *node.child(0); }
    const Node& index() const { return *node.child(1); }
};

struct CallExpr : View<Kind::Call> {
    using View::View;
    const Node& callee() const { return *node.child(0); }
    Nodes arguments() const { return node.children().subspan(1); }
};

struct UnaryExpr : View<Kind::Unary> {
    using View::View;
    const Node& operand() const { return *node.child(0); }
};

struct BinaryExpr : View<Kind::Binary> {
    using View::View;
    const Node& left() const { return *node.child(0); }
    const Node& right() const { return *node.child(1); }
};

struct AssignExpr : View<Kind::Assign> {
    using View::View;
    const Node& target() const { return *node.child(0); }
    const Node& value() const { return *node.child(1); }
};

struct ConditionalExpr : View<Kind::Conditional> {
    using View::View;
    const Node& condition() const { return *node.child(0); }
    const Node& whenTrue() const { return *node.child(1); }
    const Node& whenFalse() const { return *node.child(2); }
};

struct CastExpr : View<Kind::Cast> {
    using View::View;
    const Node& type() const { return *node.child(0); }
    Nodes sizes() const { return node.child(1)->children(); }
    const Node& operand() const { return *node.child(2); }
};

/// A name with generic arguments, or an attribute.
struct WithArguments : View<Kind::Name, Kind::Attribute> {
    using View::View;
    Nodes arguments() const { return node.children(); }
    const Node& argument(size_t index) const { return *arguments()[index]; }
};

/// The template arguments that are written on a Name or a Member.
inline Nodes templateArgumentsOf(const Node& name) {
    return name.is(Kind::Member) ? MemberExpr(name).templateArguments() : name.children();
}

struct TemplateDecl : View<Kind::Template> {
    using View::View;
    /// Variables. That of a type parameter has the type `typename`.
    Nodes parameters() const { return node.child(1)->children(); }
    /// A Function, Struct or Typedef.
    const Node& declaration() const { return *node.child(2)->child(0); }
    /// The arguments for which it specialises another template, on a Name. Null if none are written.
    const Node* pattern() const { return node.child(3); }
    bool isSpecialisation() const { return pattern() != nullptr || parameters().empty(); }
};

struct BitWidthDecl : View<Kind::BitWidth> {
    using View::View;
    const Node& width() const { return *node.child(0); }
};

struct ExpressionStmt : View<Kind::Expression> {
    using View::View;
    const Node& expression() const { return *node.child(0); }
};

struct AttributedStmt : View<Kind::Attributed> {
    using View::View;
    Nodes attributes() const { return node.child(0)->children(); }
    const Node& statement() const { return *node.child(1); }
};

struct IfStmt : View<Kind::If> {
    using View::View;
    const Node& condition() const { return *node.child(0); }
    const Node& then() const { return *node.child(1); }
    const Node* otherwise() const { return node.child(2); }
};

struct ForStmt : View<Kind::For> {
    using View::View;
    /// A Declaration or Expression statement.
    const Node* start() const { return node.child(0); }
    const Node* condition() const { return node.child(1); }
    const Node* step() const { return node.child(2); }
    const Node& body() const { return *node.child(3); }
};

/// The variable's name is the node's text.
struct ForeachStmt : View<Kind::Foreach> {
    using View::View;
    const Node& type() const { return *node.child(0); }
    const Node& collection() const { return *node.child(1); }
    const Node& body() const { return *node.child(2); }
};

struct WhileStmt : View<Kind::While, Kind::DoWhile> {
    using View::View;
    const Node& condition() const { return *node.child(0); }
    const Node& body() const { return *node.child(1); }
};

struct SwitchStmt : View<Kind::Switch> {
    using View::View;
    const Node& selector() const { return *node.child(0); }
    Nodes cases() const { return node.children().subspan(1); }
};

struct CaseStmt : View<Kind::Case> {
    using View::View;
    /// Null for `default`.
    const Node* label() const { return node.child(0); }
    Nodes statements() const { return node.children().subspan(1); }
};

struct ReturnStmt : View<Kind::Return> {
    using View::View;
    const Node* value() const { return node.child(0); }
};

/// A field of a sampler's state block, whose name is the node's text.
struct StateFieldDecl : View<Kind::StateField> {
    using View::View;
    const Node& value() const { return *node.child(0); }
};

/// The two sides of an operator, whether or not it also assigns.
struct Operands : View<Kind::Binary, Kind::Assign> {
    using View::View;
    const Node& left() const { return *node.child(0); }
    const Node& right() const { return *node.child(1); }
};

/// Of an Attributed statement, or of a declaration of any kind but Error.
inline Nodes attributesOf(const Node& declaration) {
    assert(!declaration.is(Kind::Error));
    return declaration.child(0)->children();
}

/// A `mixin` statement of an effect, other than `mixin clone`. See effect_ast.h.
struct MixinStmt : View<Kind::Mixin, Kind::MixinCompose, Kind::MixinMacro, Kind::MixinChild, Kind::MixinRemove> {
    using View::View;
    const Node& value() const { return *node.child(0); }
};

/// A template's setting, whose name is the node's text.
struct SettingClause : View<Kind::Setting> {
    using View::View;
    const Node& type() const { return *node.child(0); }
    Nodes defaultWords() const { return node.children().subspan(1); }
};

/// The alias, if there is one, is the node's text.
struct UseClause : View<Kind::Use> {
    using View::View;
    /// A Step that names the template and gives its settings.
    const Node& target() const { return *node.child(0); }
    Nodes clauses() const { return node.children().subspan(1); }
};

/// The point's name is the node's text.
struct LinkClause : View<Kind::Link> {
    using View::View;
    Nodes steps() const { return node.child(0)->children(); }
    Nodes passes() const { return node.child(1)->children(); }
};

struct FallbackClause : View<Kind::Fallback> {
    using View::View;
    /// Null if the fallback is given as a string.
    const Node* surface() const { return node.child(0); }
};

}  // namespace spvmix::frontend::ast
