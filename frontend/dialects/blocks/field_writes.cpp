#include "frontend/dialects/blocks/field_writes.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::surfaces {
namespace {

class WriteFinder {
public:
    explicit WriteFinder(std::string_view field) : field_(field) {}

    /// Goes through `node` in the order in which it runs. `isStatement` says that nothing uses its value.
    void visit(const ast::Node& node, bool isStatement = false) {
        using enum ast::Kind;
        isHidden_ |= node.is(Variable) && node.text == field_;
        if (isField(node)) {
            ++reads_;
            writes_.endsWithWrite = false;
        }
        if (node.is(Assign) || (node.is(Unary) && ast::changesOperand(node.op))) {
            if (node.is(Assign)) visit(ast::AssignExpr(node).value());
            if (visitTarget(node.is(Assign) ? ast::AssignExpr(node).target() : ast::UnaryExpr(node).operand()))
                writes_ = {true, isStatement};
            return;
        }
        const size_t readsBefore = reads_;
        for (const ast::Node* child : node.children()) {
            if (child) visit(*child, node.is(Expression));
        }
        // The next pass of a loop reads what this one wrote.
        const bool isLoop = node.is(For) || node.is(Foreach) || node.is(While) || node.is(DoWhile);
        if (isLoop && reads_ != readsBefore) writes_.endsWithWrite = false;
    }

    FieldWrites result() const { return isHidden_ ? FieldWrites() : writes_; }

private:
    bool isField(const ast::Node& node) const { return node.is(ast::Kind::Name) && node.text == field_; }

    /// Visits the indices in `target`, and says whether it is the field or a part of it.
    bool visitTarget(const ast::Node& target) {
        if (target.is(ast::Kind::Paren)) return visitTarget(ast::ParenExpr(target).inner());
        if (target.is(ast::Kind::Member)) return visitTarget(ast::MemberExpr(target).object());
        if (!target.is(ast::Kind::Index)) return isField(target);
        visit(ast::IndexExpr(target).index());
        return visitTarget(ast::IndexExpr(target).object());
    }

    std::string_view field_;
    FieldWrites writes_;
    size_t reads_ = 0;
    bool isHidden_ = false;  // A local has the field's name.
};

}  // namespace

FieldWrites findFieldWrites(const ast::Node& body, std::string_view field) {
    WriteFinder finder(field);
    finder.visit(body);
    return finder.result();
}

}  // namespace spvmix::frontend::surfaces
