// The part of TreeBuilder that builds statements and expressions.
#include "frontend/preprocess/literal.h"
#include "frontend/syntax/antlr/tree_builder.h"

namespace spvmix::frontend {
namespace {

using ast::Kind;
using ast::Node;
using ast::Op;

constexpr uint32_t kTypeModifiers = ast::kUnorm | ast::kSnorm;

/// The operator from `first` to `last` that is so spelled, or None.
Op operatorSpelled(std::string_view text, Op first, Op last) {
    for (auto op = uint8_t(first); op <= uint8_t(last); ++op) {
        if (ast::spelling(Op(op)) == text) return Op(op);
    }
    return Op::None;
}

Op binaryOperator(const Token& token) {
    // To the grammar SkSL's `^^` is one more `||`.
    if (token.text == "^^") return Op::LogicalXor;
    static_assert(int(TokenKind::OrOr) - int(TokenKind::Star) == int(Op::LogicalOr) - int(Op::Multiply));
    return Op(int(token.kind) - int(TokenKind::Star) + int(Op::Multiply));
}

}  // namespace

const Node* TreeBuilder::compound(const Grammar::CompoundContext* context) {
    if (!context) return nullptr;
    return spanning(*context,
                    factory_.make(Kind::Block, ours(context->start).location, {}, statements(context->statements)));
}

ast::NodeList TreeBuilder::statements(const std::vector<Grammar::StatementContext*>& contexts) {
    // A `using namespace` lasts to the end of its block.
    const ast::Enclosure* outer = factory_.enclosure();
    NodeList nodes;
    nodes.reserve(contexts.size());
    for (const auto* context : contexts) {
        if (context->used && !context->isParams) {
            ast::Enclosure rest = *factory_.enclosure();
            rest.usings = withUsing(*context->used, true, rest.usings);
            factory_.setEnclosure(factory_.keep(rest));
        } else if (!ours(context->start).is(TokenKind::Semicolon)) {
            nodes.push_back(statement(context));
        }
    }
    factory_.setEnclosure(outer);
    return nodes;
}

const Node* TreeBuilder::statement(const Grammar::StatementContext* context) {
    if (!context) return nullptr;
    return context->asCompound ? compound(context->asCompound) : spanning(*context, bareStatement(*context));
}

Node* TreeBuilder::bareStatement(const Grammar::StatementContext& context) {
    ir::Location at = ours(context.start).location;
    if (context.asDeclaration) {
        const Grammar::BrokenContext* damage = context.asDeclaration->asBroken;
        return damage && damage->names.empty() ? errorNode(at) : localDeclaration(*context.asDeclaration);
    }
    if (context.asControl) return control(*context.asControl);
    if (context.asMixin) return mixin(*context.asMixin);
    switch (ours(context.start).kind) {
        case TokenKind::Semicolon: return factory_.make(Kind::Block, at);
        case TokenKind::Break: return factory_.make(Kind::Break, at);
        case TokenKind::Continue: return factory_.make(Kind::Continue, at);
        case TokenKind::Discard: return factory_.make(Kind::Discard, at);
        case TokenKind::Return: return factory_.make(Kind::Return, at, {}, {expressionList(context.values)});
        case TokenKind::Using:
            return context.isParams ? named(Kind::UsingParams, context.used->stop) : factory_.make(Kind::Block, at);
        case TokenKind::LeftBracket: {
            AttributeGroups groups;
            const Grammar::StatementContext* inner = &context;
            for (; inner->attributed; inner = inner->attributed) groups.push_back(inner->attributes);
            return factory_.make(Kind::Attributed, at, {}, {factory_.list(attributes(groups)), statement(inner)});
        }
        default: return factory_.make(Kind::Expression, at, {}, {expressionList(context.values)});
    }
}

Node* TreeBuilder::localDeclaration(const Grammar::DeclarationContext& context) {
    NodeList nodes;
    declaration(context, {.isLocal = true}, nodes);
    return spanning(context, factory_.make(Kind::Declaration, ours(context.start).location, {}, nodes));
}

Node* TreeBuilder::control(const Grammar::ControlContext& context) {
    ir::Location at = ours(context.start).location;
    const Node* condition = expressionList(context.condition);
    const Node* body = statement(context.body);
    switch (ours(context.start).kind) {
        case TokenKind::If: return factory_.make(Kind::If, at, {}, {condition, body, statement(context.otherwise)});
        case TokenKind::While: return factory_.make(Kind::While, at, {}, {condition, body});
        case TokenKind::Do: return factory_.make(Kind::DoWhile, at, {}, {condition, body});
        case TokenKind::Foreach:
            return named(Kind::Foreach, context.name, {type(*context.elementType), condition, body});
        case TokenKind::For: {
            const Node* first = context.declared ? localDeclaration(*context.declared) : expressionList(context.first);
            if (context.first)
                first = factory_.make(Kind::Expression, ours(context.first->start).location, {}, {first});
            return factory_.make(Kind::For, at, {}, {first, condition, expressionList(context.step), body});
        }
        default: break;
    }
    NodeList children = {condition};
    for (const auto* branch : context.cases) {
        NodeList parts = statements(branch->statements);
        parts.insert(parts.begin(), expression(branch->label));
        children.push_back(spanning(*branch, factory_.make(Kind::Case, ours(branch->start).location, {}, parts)));
    }
    return factory_.make(Kind::Switch, at, {}, children);
}

Node* TreeBuilder::mixin(const Grammar::MixinStatementContext& context) {
    ir::Location at = ours(context.start).location;
    const Node* value = operand(context.value);
    TokenKind verb = context.verb ? ours(context.verb).kind : TokenKind::Mixin;
    switch (verb) {
        case TokenKind::Mixin: return factory_.make(Kind::Mixin, at, {}, {value});
        case TokenKind::Remove: return factory_.make(Kind::MixinRemove, at, {}, {value});
        case TokenKind::Clone: return factory_.make(Kind::MixinClone, at, {}, {value});
        case TokenKind::Compose: {
            Node* node = named(Kind::MixinCompose, context.name, {value});
            node->op = ours(context.how).is(TokenKind::AddAssign) ? Op::Add : Op::None;
            return node;
        }
        default: break;
    }
    if (value->is(Kind::Error)) return errorNode(at);
    if (!value->is(Kind::Name) && !value->is(Kind::Member) && !value->is(Kind::String)) {
        return refuse(value->location, "expected a name after " + inQuotes(ours(context.verb).text));
    }
    return factory_.make(verb == TokenKind::MacroWord ? Kind::MixinMacro : Kind::MixinChild, value->location,
                         value->text, {context.assigned ? expression(context.assigned) : value});
}

const Node* TreeBuilder::initialiser(const Grammar::InitialiserContext* context) {
    if (!context) return nullptr;
    if (context->value) return expression(context->value);
    NodeList elements;
    elements.reserve(context->elements.size());
    for (const auto* element : context->elements) {
        // The grammar lets any element be missing, so that one token tells it about a trailing comma.
        const Token* before = &ours(element->start) - 1;
        if (before->is(TokenKind::Comma) && (before[-1].is(TokenKind::Comma) || before[-1].is(TokenKind::LeftBrace))) {
            elements.push_back(refuse(before->location, "expected an expression, found ','"));
        }
        elements.push_back(initialiser(element));
    }
    return spanning(*context, factory_.make(Kind::Braces, ours(context->start).location, {}, elements));
}

const Node* TreeBuilder::expressionList(const Grammar::ExpressionListContext* context) {
    if (!context) return nullptr;
    if (context->values.size() == 1) return expression(context->values[0]);
    NodeList values;
    appendExpressions(context->values, values);
    return factory_.make(Kind::Comma, ours(context->start).location, {}, values);
}

void TreeBuilder::appendExpressions(const std::vector<Grammar::ExpressionContext*>& contexts, NodeList& output) {
    output.reserve(output.size() + contexts.size());
    for (const auto* context : contexts) output.push_back(expression(context));
}

// Assignments and conditionals bind loosest and group to the right, so the run is read backwards and cut at each.
const Node* TreeBuilder::expression(const Grammar::ExpressionContext* context) {
    if (!context) return nullptr;
    size_t count = context->operators.size();
    if (count == 0) return operand(context->first);

    std::vector<ast::Term> terms(count + 1);
    terms[0].operand = operand(context->first);
    for (size_t i = 1; i <= count; ++i) {
        const Token& token = ours(context->operators[i - 1]);
        terms[i] = {precedenceOf(token.kind) > 0 ? binaryOperator(token) : Op::None, token.location,
                    operand(context->others[i - 1])};
    }
    const Node* result = nullptr;
    size_t choices = context->choices.size();
    for (size_t end = terms.size(), start = count; end > 0; end = start--) {
        while (terms[start].op != Op::None) --start;
        const Node* run = binaryRun(terms[start].operand, std::span(terms).subspan(start + 1, end - start - 1));
        const Token* cut = result ? &ours(context->operators[end - 1]) : nullptr;
        if (!cut) {
            result = run;
        } else if (cut->is(TokenKind::Question)) {
            const Node* whenTrue = expressionList(context->choices[--choices]);
            result = factory_.make(Kind::Conditional, cut->location, {}, {run, whenTrue, result});
        } else {
            Op op = operatorSpelled(cut->text.substr(0, cut->text.size() - 1), Op::Multiply, Op::BitOr);
            result = factory_.operation(Kind::Assign, op, cut->location, {run, result});
        }
    }
    return result;
}

const Node* TreeBuilder::binaryRun(const Node* first, std::span<const ast::Term> terms) {
    if (terms.empty()) return first;
    Node* root = factory_.group(first, terms);
    const Node* left = first;
    for (const ast::Term& term : terms) {
        bool isSign = term.op == Op::Add || term.op == Op::Subtract;
        if (isSign && ast::trailingParenthesisedName(*left)) root->modifiers = ast::kMayHideCast;
        left = term.operand;
    }
    return root;
}

const Node* TreeBuilder::operand(const Grammar::OperandContext* context) {
    if (!context) return nullptr;
    const Node* node = atom(*context);
    for (const auto* suffix : context->postfixes) node = spanning(*suffix, postfix(node, *suffix));
    for (size_t i = context->prefixes.size(); i-- > 0;) {
        const Grammar::PrefixContext& prefix = *context->prefixes[i];
        const Token& token = ours(prefix.start);
        if (prefix.target) {
            NodeList sizes;
            appendSizes(prefix.sizes, sizes);
            node = factory_.make(Kind::Cast, token.location, {}, {type(*prefix.target), factory_.list(sizes), node});
        } else {
            Op op = operatorSpelled(token.text, Op::Plus, Op::PreDecrement);
            node = factory_.operation(Kind::Unary, op, token.location, {node});
        }
    }
    return node;
}

const Node* TreeBuilder::atom(const Grammar::OperandContext& context) {
    const Token& token = ours(context.atom);
    switch (token.kind) {
        case TokenKind::Identifier: return name(context.atom, context.arguments, 0);
        case TokenKind::LeftParen:
            // The ')' is the token after the last of the contents.
            return spanning(context.atom, static_cast<const TokenAdapter*>(context.inner->stop) + 1,
                            factory_.make(Kind::Paren, token.location, {}, {expressionList(context.inner)}));
        case TokenKind::Missing: return errorNode(token.location);
        case TokenKind::String: return factory_.make(Kind::String, token.location, unquote(token.text));
        case TokenKind::Bool: {
            Node* node = named(Kind::Bool, context.atom);
            node->integer = token.text == "true" ? 1 : 0;
            return node;
        }
        default: return number(token);
    }
}

const Node* TreeBuilder::number(const Token& token) {
    std::optional<ir::ScannedNumber> literal = readNumber(token);
    if (!literal) {
        reporter_.tryError(syntax_codes::kInvalidLiteral, token.location,
                           inQuotes(token.text) + " is not a valid number, or is too large");
        return errorNode(token.location);
    }
    Node* node = factory_.make(literal->isFloat ? Kind::Float : Kind::Integer, token.location, token.text);
    node->suffix = literal->suffix;
    if (literal->isFloat) {
        node->real = literal->real;
    } else {
        node->integer = literal->integer;
    }
    return node;
}

Node* TreeBuilder::postfix(const Node* object, const Grammar::PostfixContext& context) {
    const Token& token = ours(context.start);
    if (context.name && ours(context.name).is(TokenKind::Missing))
        return errorNode(ours(context.name).location, {}, {&object, 1});
    // In `Space.Shader<1>` the qualifier is a namespace, which means nothing.
    const bool isCalled = (&ours(context.stop))[1].is(TokenKind::LeftParen);
    if (context.generics && token.is(TokenKind::Dot) && !isCalled) return name(context.name, context.generics, 0);
    if (context.name) {
        Node* node = member(object, context.name, context.generics);
        if (token.is(TokenKind::Scope)) node->modifiers = ast::kScoped;
        return node;
    }
    if (context.index) return factory_.make(Kind::Index, token.location, {}, {object, expressionList(context.index)});
    if (context.arguments) {
        NodeList children = {object};
        appendExpressions(context.arguments->values, children);
        return factory_.make(Kind::Call, object->location, {}, children);
    }
    Op op = token.is(TokenKind::Increment) ? Op::PostIncrement : Op::PostDecrement;
    return factory_.operation(Kind::Unary, op, token.location, {object});
}

const Node* TreeBuilder::type(const Grammar::TypeContext& context) {
    if (ours(context.name).is(TokenKind::Missing)) return errorNode(ours(context.name).location);
    return nestedIn(name(context.name, context.arguments, flagsOf(context.modifiers)), context.nested);
}

Node* TreeBuilder::member(const Node* object, const antlr4::Token* token,
                          const Grammar::GenericArgumentsContext* arguments) {
    NodeList children{object};
    if (arguments) {
        const ast::Nodes given = name(token, arguments, 0)->children();
        children.insert(children.end(), given.begin(), given.end());
    }
    return named(Kind::Member, token, children);
}

const Node* TreeBuilder::nestedIn(const Node* outer, const std::vector<Grammar::NestedNameContext*>& contexts) {
    for (const auto* context : contexts) {
        Node* inner = spanning(*context, member(outer, context->name, context->arguments));
        inner->modifiers = ast::kScoped;
        outer = inner;
    }
    return outer;
}

Node* TreeBuilder::name(const antlr4::Token* token, const Grammar::GenericArgumentsContext* arguments,
                        uint32_t modifiers) {
    NodeList values;
    for (size_t i = 0; arguments && i < arguments->values.size(); ++i) {
        const Node* value = expression(arguments->values[i]->value);
        if (uint32_t flags = flagsOf(arguments->values[i]->modifiers); flags != 0 && value->is(Kind::Name)) {
            Node* modified = factory_.make(Kind::Name, value->location, value->text, value->children());
            modified->modifiers = flags;
            modified->enclosure = value->enclosure;
            value = spanning(*arguments->values[i], modified);
        }
        values.push_back(value);
    }
    Node* node = factory_.qualifiedName(ours(token).location, ours(token).text, values);
    node->modifiers = modifiers & kTypeModifiers;
    return arguments ? spanning(*arguments, node) : node;
}

void TreeBuilder::appendSizes(const Sizes& contexts, NodeList& output) {
    for (const auto* size : contexts) output.push_back(expression(size->value));
}

}  // namespace spvmix::frontend
