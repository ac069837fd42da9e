#include "frontend/syntax/node_factory.h"

#include <algorithm>
#include <utility>

#include "frontend/syntax/parts.h"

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

void widen(SourceRange& range, const SourceRange& other) {
    if (other.line == 0) return;
    if (range.line == 0 || std::pair(other.line, other.column) < std::pair(range.line, range.column)) {
        range.line = other.line;
        range.column = other.column;
    }
    if (std::pair(other.endLine, other.endColumn) > std::pair(range.endLine, range.endColumn)) {
        range.endLine = other.endLine;
        range.endColumn = other.endColumn;
    }
}

}  // namespace

void extendRange(Node& node, ir::Location token) {
    if (token.file != node.location.file) return;
    widen(node.extent, {token.line, token.column, token.line, token.column + token.length});
}

Node* NodeFactory::make(Kind kind, ir::Location location, std::string_view text, Nodes children) {
    Node* node = arena_.make(Node());
    node->kind = kind;
    if (kind != Kind::Name) node->enclosure = enclosure_;
    node->location = location;
    node->text = arena_.copy(text);
    node->childCount = uint32_t(children.size());
    node->childData = arena_.copy(children);
    extendRange(*node, location);
    for (const Node* child : children) {
        if (child != nullptr && child->location.file == location.file) widen(node->extent, child->extent);
    }
    return node;
}

const Enclosure* NodeFactory::keep(Enclosure enclosure) {
    enclosure.space = arena_.copy(enclosure.space);
    return arena_.make(enclosure);
}

const UsingDirective* NodeFactory::keep(UsingDirective directive) {
    directive.space = arena_.copy(directive.space);
    directive.used = arena_.copy(directive.used);
    directive.name = arena_.copy(directive.name);
    return arena_.make(directive);
}

Node* NodeFactory::qualifiedName(ir::Location location, std::string_view text, Nodes arguments) {
    const std::string_view bare = withoutQualifier(text);
    Node* name = make(Kind::Name, location, bare, arguments);
    if (bare.size() != text.size()) name->enclosure = keep(Enclosure{text.substr(0, text.size() - bare.size())});
    return name;
}

Node* NodeFactory::operation(Kind kind, Op op, ir::Location location, std::initializer_list<const Node*> operands) {
    Node* node = make(kind, location, {}, operands);
    node->op = op;
    return node;
}

const Node* NodeFactory::list(Nodes items) {
    static constexpr Node kEmpty{};
    if (items.empty()) return &kEmpty;
    const auto first = std::find_if(items.begin(), items.end(), [](const Node* item) { return item != nullptr; });
    return make(Kind::List, first != items.end() ? (*first)->location : ir::Location(), {}, items);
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
        node = node->is(Kind::Cast) ? &CastExpr(*node).operand() : &UnaryExpr(*node).operand();
    }
    return node->is(Kind::Paren) && ParenExpr(*node).inner().is(Kind::Name) ? node : nullptr;
}

}  // namespace spvmix::frontend::ast
