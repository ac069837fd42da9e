// The part of TreeBuilder that builds keywords, and the clauses of templates and surfaces.
#include "frontend/preprocess/literal.h"
#include "frontend/syntax/antlr/tree_builder.h"

namespace spvmix::frontend {

const ast::Node* TreeBuilder::keyword(const Grammar::KeywordContext& context) {
    return spanning(context, named(ast::Kind::Keyword, context.name, words(context.values)));
}

ast::NodeList TreeBuilder::clauses(const std::vector<Grammar::ClauseContext*>& contexts) {
    NodeList nodes;
    for (const auto* context : contexts) nodes.push_back(clause(context));
    return nodes;
}

const ast::Node* TreeBuilder::clause(const Grammar::ClauseContext* context) {
    return context ? spanning(*context, bareClause(*context)) : nullptr;
}

ast::Node* TreeBuilder::bareClause(const Grammar::ClauseContext& context) {
    using ast::Kind;
    const Token& first = ours(context.start);
    NodeList body = clauses(context.body);
    switch (first.kind) {
        case TokenKind::If: {
            const Grammar::ChoiceContext& choice = *context.asChoice;
            return factory_.make(Kind::If, first.location, {},
                                 {expression(choice.condition), clause(choice.body), clause(choice.otherwise)});
        }
        case TokenKind::PassWord: return named(Kind::Pass, context.name, body);
        case TokenKind::Section: return named(Kind::Section, context.name, body);
        case TokenKind::Customize: return named(Kind::Customize, context.name);
        case TokenKind::Setting:
            body = words(context.values);
            body.insert(body.begin(), named(Kind::Name, context.valueType));
            return named(Kind::Setting, context.name, body);
        case TokenKind::Customization: {
            const ast::Nodes fields = parameters(context.parameters)->children();
            return named(Kind::Point, context.name, NodeList(fields.begin(), fields.end()));
        }
        case TokenKind::UseWord:
            body.insert(body.begin(), step(*context.steps.front()));
            return factory_.make(Kind::Use, first.location, context.name ? ours(context.name).text : "", body);
        case TokenKind::LinkWord: {
            NodeList passes;
            for (const auto* block : context.steps) body.push_back(step(*block));
            for (const antlr4::Token* pass : context.passes) passes.push_back(named(Kind::Name, pass));
            return named(Kind::Link, context.name, {factory_.list(body), factory_.list(passes)});
        }
        case TokenKind::Fallback: {
            const Node* surface = context.name ? nullptr : step(*context.steps.front());
            return factory_.make(Kind::Fallback, first.location,
                                 surface ? std::string(surface->text) : unquote(ours(context.name).text), {surface});
        }
        case TokenKind::Identifier: return stepOrEntry(context);
        case TokenKind::BrokenOpen: return errorNode(first.location);
        default: return factory_.make(Kind::Block, first.location, {}, body);
    }
}

ast::Node* TreeBuilder::stepOrEntry(const Grammar::ClauseContext& context) {
    Node* head = step(*context.steps.front());
    if (context.values.empty()) return head;
    if (!head->children().empty()) return refuse(head->location, "expected ';' after ')', found '='");
    return factory_.make(ast::Kind::Entry, head->location, head->text, words(context.values));
}

ast::Node* TreeBuilder::step(const Grammar::InvocationContext& context) {
    NodeList arguments;
    for (const auto* argument : context.arguments) {
        arguments.push_back(named(ast::Kind::Entry, argument->name, words({argument->value})));
    }
    return spanning(context, factory_.make(ast::Kind::Step, ours(context.start).location,
                                           joined(context.name->parts, "."), arguments));
}

ast::NodeList TreeBuilder::words(const std::vector<Grammar::WordsContext*>& contexts) {
    NodeList nodes;
    for (const auto* context : contexts) {
        if (!nodes.empty()) nodes.push_back(factory_.make(ast::Kind::Name, ours(context->start).location, ","));
        std::string sign;
        for (const antlr4::Token* part : context->parts) {
            const Token& word = ours(part);
            if (word.is(TokenKind::String)) {
                nodes.push_back(
                    factory_.make(ast::Kind::String, word.location, std::exchange(sign, {}) + unquote(word.text)));
            } else if (word.is(TokenKind::Minus) && part != context->parts.back()) {
                sign += '-';
            } else {
                nodes.push_back(
                    factory_.make(ast::Kind::Name, word.location, std::exchange(sign, {}).append(word.text)));
            }
        }
    }
    return nodes;
}

}  // namespace spvmix::frontend
