#include "frontend/syntax/ast.h"

#include <algorithm>

#include "frontend/syntax/node_factory.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::ast {
namespace {

std::string_view nameOf(Kind kind) {
    static constexpr std::string_view kNames[] = {
        "List",        "Error",      "Name",        "Integer",    "Float",       "Bool",       "String",
        "Paren",       "Member",     "Index",       "Call",       "Unary",       "Binary",     "Assign",
        "Conditional", "Comma",      "Cast",        "Braces",     "Block",       "Expression", "Declaration",
        "Attributed",  "If",         "For",         "Foreach",    "While",       "DoWhile",    "Switch",
        "Case",        "Break",      "Continue",    "Discard",    "Return",      "Variable",   "Typedef",
        "Function",    "Struct",     "CBuffer",     "TBuffer",    "RGroup",      "Shader",     "Enum",
        "Template",    "Attribute",  "Semantic",    "Register",   "PackOffset",  "BitWidth",   "StateBlock",
        "StateField",  "StageAlias", "Effect",      "Params",     "UsingParams", "Mixin",      "MixinCompose",
        "MixinMacro",  "MixinChild", "MixinRemove", "MixinClone", "Keyword",     "Clauses",    "Setting",
        "Point",       "Customize",  "Pass",        "Section",    "Entry",       "Step",       "Use",
        "Link",        "Fallback"};
    static_assert(std::size(kNames) == size_t(Kind::Fallback) + 1);
    return kNames[size_t(kind)];
}

/// The first term has no operator.
void flatten(const Node& node, Term lead, std::vector<Term>& terms) {
    if (!node.is(Kind::Binary)) {
        terms.push_back({lead.op, lead.location, &node});
        return;
    }
    flatten(BinaryExpr(node).left(), lead, terms);
    flatten(BinaryExpr(node).right(), {node.op, node.location}, terms);
}

/// A copy of `operand` with `replacement` for the `paren` that ends it.
const Node* replaceEnd(const Node& operand, const Node* paren, const Node* replacement, NodeFactory& factory) {
    if (&operand == paren) return replacement;
    NodeList children(operand.children().begin(), operand.children().end());
    children.back() = replaceEnd(*children.back(), paren, replacement, factory);
    Node* copy = factory.make(operand.kind, operand.location, {}, children);
    copy->op = operand.op;
    return copy;
}

}  // namespace

const Shader* File::findShader(std::string_view name) const {
    auto found =
        std::find_if(shaders.begin(), shaders.end(), [&](const Shader& shader) { return shader.name() == name; });
    return found == shaders.end() ? nullptr : &*found;
}

const Node* find(Nodes nodes, Kind kind) {
    auto found = std::find_if(nodes.begin(), nodes.end(), [&](const Node* node) { return node && node->is(kind); });
    return found == nodes.end() ? nullptr : *found;
}

std::string dottedName(const Node& expression) {
    if (expression.is(Kind::String) || (expression.is(Kind::Name) && expression.childCount == 0)) {
        return std::string(expression.text);
    }
    if (!expression.is(Kind::Member) || MemberExpr(expression).object().is(Kind::String)) return {};
    std::string prefix = dottedName(MemberExpr(expression).object());
    return prefix.empty() ? prefix : prefix.append(".").append(expression.text);
}

bool isExpression(const Node& node) {
    switch (node.kind) {
        case Kind::Name:
        case Kind::Integer:
        case Kind::Float:
        case Kind::Bool:
        case Kind::String:
        case Kind::Paren:
        case Kind::Member:
        case Kind::Index:
        case Kind::Call:
        case Kind::Unary:
        case Kind::Binary:
        case Kind::Assign:
        case Kind::Conditional:
        case Kind::Comma:
        case Kind::Cast: return true;
        default: return false;
    }
}

bool isComparison(Op op) {
    return op == Op::Less || op == Op::LessEqual || op == Op::Greater || op == Op::GreaterEqual || op == Op::Equal ||
           op == Op::NotEqual;
}

bool changesOperand(Op op) {
    return op == Op::PreIncrement || op == Op::PreDecrement || op == Op::PostIncrement || op == Op::PostDecrement;
}

std::string_view spelling(Op op) {
    static constexpr std::string_view kSpellings[] = {"",  "*",  "/",  "%",  "+",  "-",  "<<", ">>", "<",  "<=",
                                                      ">", ">=", "==", "!=", "&",  "^",  "|",  "&&", "||", "^^",
                                                      "+", "-",  "!",  "~",  "++", "--", "++", "--"};
    static_assert(std::size(kSpellings) == size_t(Op::PostDecrement) + 1);
    return kSpellings[size_t(op)];
}

std::string dump(const Node& node) {
    bool isLeaf = node.kind >= Kind::Name && node.kind <= Kind::Bool && node.childCount == 0;
    if (isLeaf) return std::string(node.text);
    bool isOperator = node.is(Kind::Unary) || node.is(Kind::Binary);
    std::string text(node.is(Kind::List) || isOperator ? "" : nameOf(node.kind));
    auto add = [&](std::string_view part) { text.append(text.empty() || part.empty() ? "" : " ").append(part); };
    if (node.op >= Op::PostIncrement) add("post");
    add(spelling(node.op));
    add(node.text);
    for (const Node* child : node.children()) add(child ? dump(*child) : "_");
    return node.is(Kind::List) ? '[' + text + ']' : '(' + text + ')';
}

std::string dump(Nodes nodes) {
    std::string text;
    for (const Node* node : nodes) text.append(text.empty() ? "" : " ").append(node ? dump(*node) : "_");
    return '[' + text + ']';
}

const Node& settleCasts(const Node& binary, const std::function<bool(const Node& name)>& isType, Arena& arena) {
    NodeFactory factory(arena);
    std::vector<Term> terms;
    flatten(binary, {}, terms);
    // From the right, so that in `(T) - (T) - b` the inner cast exists before the outer one takes it.
    for (size_t i = terms.size() - 1; i > 0; --i) {
        Term sign = terms[i];
        const Node*& left = terms[i - 1].operand;
        const Node* paren = sign.op == Op::Add || sign.op == Op::Subtract ? trailingParenthesisedName(*left) : nullptr;
        if (!paren || !isType(ParenExpr(*paren).inner())) continue;
        Op op = sign.op == Op::Add ? Op::Plus : Op::Negate;
        const Node* value = factory.operation(Kind::Unary, op, sign.location, {sign.operand});
        const Node* cast =
            factory.make(Kind::Cast, paren->location, {}, {&ParenExpr(*paren).inner(), factory.list({}), value});
        left = replaceEnd(*left, paren, cast, factory);
        terms.erase(terms.begin() + ptrdiff_t(i));
    }
    return terms.size() == 1 ? *terms[0].operand : *factory.group(terms[0].operand, std::span(terms).subspan(1));
}

}  // namespace spvmix::frontend::ast
