// Adds nodes to the checked tree, and works out what each inherits from its operands.
#include <algorithm>

#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {

bool Checker::anyError(Ids ids) const {
    return std::any_of(ids.begin(), ids.end(), [&](ExprId id) { return isError(id); });
}

bool Checker::isConstantly(ExprId condition, bool value) const {
    const Constant* known = at(condition).constant;
    return known != nullptr && known->type.is(TypeKind::Scalar) && (known->lane(0) != 0) == value;
}

ExprId Checker::add(Expression expression, Ids operands) {
    const auto id = static_cast<ExprId>(tree_.expressions.size());
    Expression& added = tree_.expressions.add(std::move(expression));
    added.operands = {static_cast<uint32_t>(tree_.operands.size()), static_cast<uint32_t>(operands.size())};
    tree_.operands.insert(tree_.operands.end(), operands.begin(), operands.end());
    added.syntax = syntax_;
    if (added.location.line == 0 && syntax_ != nullptr) added.location = syntax_->location;

    bool hasConstantOperands = true;
    for (const ExprId operand : operands) {
        added.isCheap = added.isCheap && at(operand).isCheap;
        hasConstantOperands = hasConstantOperands && at(operand).isConstantThroughout;
    }
    if (added.constant == nullptr) {
        if (std::optional<Constant> folded = folder_.fold(tree_, added)) {
            added.constant = &tree_.constants.add(std::move(*folded));
        }
    }
    added.isConstantThroughout = added.constant != nullptr && hasConstantOperands;
    return id;
}

ExprId Checker::addConstant(Constant value) {
    const Constant& kept = tree_.constants.add(std::move(value));
    return add({.kind = ExprKind::Constant, .type = kept.type, .constant = &kept});
}

ExprId Checker::error() {
    return add({.kind = ExprKind::Error, .category = Category::Error});
}

ExprId Checker::fail(codes::Code code, Location location, std::string message) {
    Diagnostic& reported = context_.error(code, location, std::move(message));
    const bool isAboutSyntax = syntax_ != nullptr && ast::isExpression(*syntax_) &&
                               syntax_->location.line == location.line && syntax_->location.column == location.column &&
                               syntax_->location.file == location.file;
    if (isAboutSyntax) reported.range = syntax_->range();
    return error();
}

StmtId Checker::add(Statement statement, const Node& syntax, std::span<const StmtId> children) {
    statement.syntax = &syntax;
    statement.children = {static_cast<uint32_t>(tree_.children.size()), static_cast<uint32_t>(children.size())};
    tree_.children.insert(tree_.children.end(), children.begin(), children.end());
    tree_.statements.add(statement);
    return static_cast<StmtId>(tree_.statements.size() - 1);
}

Type Checker::withPrecisionOf(const Type& type, Ids operands) const {
    if (!type.isNumeric()) return type;
    std::optional<ir::Precision> widest;
    for (const ExprId id : operands) {
        const Expression& operand = at(id);
        if (!operand.type.isNumeric() || operand.isUntyped) continue;
        // An integer takes a float's precision, but counts beside an integer of the other sign.
        const Scalar scalar = operand.type.scalarKind();
        if (scalar != type.scalarKind() && !(isInteger(scalar) && isInteger(type.scalarKind()))) continue;
        widest = std::min(widest.value_or(ir::Precision::Minimum), operand.type.precision());
    }
    return type.withPrecision(widest.value_or(ir::Precision::Full));
}

}  // namespace spvmix::frontend::sema
