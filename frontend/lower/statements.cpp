// Statements.
#include <cassert>

#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::lowering {

void Lowerer::run() {
    code_.setLocation(checked_.location);
    if (checked_.callable != nullptr) bindParameters(*checked_.callable);
    if (!checked_.isBroken) statement(checked_.body);
}

void Lowerer::statement(StmtId id) {
    const Statement& node = tree_[id];
    code_.setLocation(node.syntax->location);
    switch (node.kind) {
        case StmtKind::Block: return children(node);
        case StmtKind::Expression: return evaluate(node.value);
        case StmtKind::Declare: return declare(node.local);
        case StmtKind::If: return ifStatement(node);
        case StmtKind::Loop:
        case StmtKind::DoWhile: return loop(node);
        case StmtKind::Foreach: return foreachStatement(node);
        case StmtKind::Switch: return switchStatement(node);
        case StmtKind::Break: code_.mark(Op::Break); return;
        case StmtKind::Continue: code_.mark(Op::Continue); return;
        case StmtKind::Discard: code_.mark(Op::Discard); return;
        case StmtKind::Return: return returnStatement(node);
        case StmtKind::Case:
        case StmtKind::Error: assert(false);
    }
}

void Lowerer::children(const Statement& statement) {
    const uint32_t outerEnd = scopeEnd_;
    const ast::Node& syntax = *statement.syntax;
    const bool isScope = syntax.is(ast::Kind::Block) || syntax.is(ast::Kind::For);
    if (isScope && &statement != &tree_[checked_.body]) scopeEnd_ = syntax.range().endLine;
    for (const StmtId child : tree_.childrenOf(statement)) this->statement(child);
    scopeEnd_ = outerEnd;
}

void Lowerer::returnStatement(const Statement& node) {
    if (checked_.callable->result.is(TypeKind::Void)) {
        if (node.value != ExprId::None) evaluate(node.value);
        code_.mark(Op::Return);
        return;
    }
    const RValue result = toHandles(expression(node.value));
    if (checked_.callable->node->has(ast::kPrecise)) code_.hint(result.id, ir::tac::kPrecise);
    code_.mark(Op::Return, {result.id});
}

void Lowerer::ifStatement(const Statement& node) {
    code_.hint(code_.mark(Op::If, {computed(node.value).id}), node.hints);
    statement(node.body);
    if (node.otherwise != StmtId::None) {
        code_.mark(Op::Else);
        statement(node.otherwise);
    }
    code_.mark(Op::EndIf);
}

void Lowerer::loop(const Statement& node) {
    const bool testsLast = node.kind == StmtKind::DoWhile;
    code_.hint(code_.mark(Op::Loop), node.hints);
    if (node.value != ExprId::None && !testsLast) code_.mark(Op::While, {computed(node.value).id});
    statement(node.body);
    code_.mark(Op::Continuing);
    if (node.step != ExprId::None) evaluate(node.step);
    if (testsLast) {
        code_.mark(Op::EndLoop, {computed(node.value).id});
    } else {
        code_.mark(Op::EndLoop);
    }
}

void Lowerer::foreachStatement(const Statement& node) {
    code_.mark(Op::Foreach, {computed(node.value).id});
    valueOf(node.local) = RValue({}, code_.symbol({.kind = ir::SymbolKind::ForeachElement,
                                                   .index = foreachDepth_,
                                                   .name = std::string(node.syntax->text),
                                                   .location = node.syntax->location}));
    ++foreachDepth_;
    statement(node.body);
    --foreachDepth_;
    code_.mark(Op::EndForeach);
}

void Lowerer::switchStatement(const Statement& node) {
    code_.hint(code_.mark(Op::Switch, {computed(node.value).id}), node.hints);
    for (const StmtId id : tree_.childrenOf(node)) {
        const Statement& group = tree_[id];
        code_.markCase(group.labels.of(tree_.labels), group.isDefault);
        children(group);
    }
    code_.mark(Op::EndSwitch);
}

}  // namespace spvmix::frontend::lowering
