// Makes syntax nodes in an arena, and groups runs of binary operators by precedence.
#pragma once

#include <initializer_list>

#include "frontend/source/arena.h"
#include "frontend/syntax/namespaces.h"

namespace spvmix::frontend::ast {

using NodeList = std::vector<const Node*>;

/// An operator of a run, with the operand to its right.
struct Term {
    Op op = Op::None;
    ir::Location location;
    const Node* operand = nullptr;
};

class NodeFactory {
public:
    explicit NodeFactory(Arena& arena) : arena_(arena) {}

    /// Where the nodes stand that are made from now on.
    void setEnclosure(const Enclosure* enclosure) { enclosure_ = enclosure; }
    const Enclosure* enclosure() const { return enclosure_; }
    const Enclosure* keep(Enclosure enclosure);
    const UsingDirective* keep(UsingDirective directive);
    /// A Name from text such as `A::B::c`.
    Node* qualifiedName(ir::Location location, std::string_view text, Nodes arguments = {});

    /// Copies the text and the list of children. The node's range covers its location and its children.
    Node* make(Kind kind, ir::Location location, std::string_view text = {}, Nodes children = {});
    Node* make(Kind kind, ir::Location location, std::string_view text, std::initializer_list<const Node*> children) {
        return make(kind, location, text, Nodes(children.begin(), children.size()));
    }
    Node* operation(Kind kind, Op op, ir::Location location, std::initializer_list<const Node*> operands);
    const Node* list(Nodes items);

    /// The tree of `first` and one or more terms.
    Node* group(const Node* first, std::span<const Term> terms);

private:
    const Node* groupFrom(const Node* left, std::span<const Term>& terms, int lowest, Node*& latest);

    Arena& arena_;
    const Enclosure* enclosure_ = nullptr;
};

/// Widens a node's range to cover a token, unless that lies in another file.
void extendRange(Node& node, ir::Location token);

/// The `(a)` that ends an operand, as in `-(a)`, if `a` could name a type. Otherwise null.
const Node* trailingParenthesisedName(const Node& operand);

}  // namespace spvmix::frontend::ast
