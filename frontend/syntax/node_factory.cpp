#include "frontend/syntax/node_factory.h"

namespace spvmix::frontend::ast {
namespace {

int precedenceOf(Op op) {
    switch (op) {
        case Op::LogicalOr: return 1;
        case Op::LogicalXor: return 2;
        case Op::LogicalAnd: return 3;
        case Op::BitOr: return 4;
        case Op::BitXor: return 5;
        case Op::BitAnd: return 6;
        default: break;
    }
    return op >= Op::Equal ? 7 : op >= Op::Less ? 8 : op >= Op::ShiftLeft ? 9 : op >= Op::Add ? 10 : 11;
}

}  // namespace

Node* NodeFactory::make(Kind kind, ir::Location location, std::string_view text, Nodes children) {
    Node* node = arena_.make(Node());
    node->kind = kind;
    node->location = location;
    node->text = arena_.copy(text);
    node->childCount = uint32_t(children.size());
    node->childData = arena_.copy(children);
    return node;
}

Node* NodeFactory::operation(Kind kind, Op op, ir::Location location, std::initializer_list<const Node*> operands) {
    Node* node = make(kind, location, {}, operands);
    node->op = op;
    return node;
}

const Node* NodeFactory::list(Nodes items) {
    static constexpr Node kEmpty{};
    return items.empty() ? &kEmpty : make(Kind::List, items[0] ? items[0]->location : ir::Location(), {}, items);
}

Node* NodeFactory::group(const Node* first, std::span<const Term> terms) {
    Node* root = nullptr;
    groupFrom(first, terms, 1, root);
    return root;
}

// Recurses once for each level of precedence at most.
const Node* NodeFactory::groupFrom(const Node* left, std::span<const Term>& terms, int lowest, Node*& latest) {
    while (!terms.empty() && precedenceOf(terms.front().op) >= lowest) {
        Term term = terms.front();
        terms = terms.subspan(1);
        const Node* right = groupFrom(term.operand, terms, precedenceOf(term.op) + 1, latest);
        left = latest = operation(Kind::Binary, term.op, term.location, {left, right});
    }
    return left;
}

const Node* trailingParenthesisedName(const Node& operand) {
    const Node* node = &operand;
    while (node->is(Kind::Cast) || (node->is(Kind::Unary) && node->op < Op::PostIncrement)) {
        node = node->children().back();
    }
    return node->is(Kind::Paren) && (*node)[0].is(Kind::Name) ? node : nullptr;
}

}  // namespace spvmix::frontend::ast
