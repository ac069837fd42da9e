#include "frontend/dialects/blocks/assignment.h"

#include <algorithm>

#include "frontend/syntax/parts.h"

namespace spvmix::frontend::surfaces {
namespace {

class AssignmentTracer {
public:
    AssignmentTracer(std::string_view field, uint32_t components)
        : field_(field), components_(components), whole_((1U << std::max(components, 1U)) - 1) {}

    bool run(const ast::Node& body) { return after(body, 0) == whole_ && !isInDoubt_; }

private:
    bool isField(const ast::Node& node) const { return node.is(ast::Kind::Name) && node.text == field_; }

    /// A bit for each component that assigning to `target` sets.
    uint32_t partsOf(const ast::Node& target) const {
        if (isField(target)) return whole_;
        if (components_ == 0 || !target.is(ast::Kind::Member) || !isField(ast::MemberExpr(target).object())) return 0;
        uint32_t parts = 0;
        for (const char letter : target.text) parts |= 1U << std::string_view("xyzwrgba").find(letter) % 4;
        return parts & whole_;
    }

    /// Whether the code returns, names the field, or declares another of its name.
    bool raisesDoubt(const ast::Node& node) const {
        const bool isName = node.is(ast::Kind::Name) || node.is(ast::Kind::Variable);
        if (node.is(ast::Kind::Return) || (isName && node.text == field_)) return true;
        return std::ranges::any_of(node.children(), [&](const ast::Node* each) { return each && raisesDoubt(*each); });
    }

    /// The parts that are assigned after a statement, given those before it.
    uint32_t after(const ast::Node& statement, uint32_t parts) {
        if (parts == whole_) return parts;
        if (statement.is(ast::Kind::Attributed)) return after(ast::AttributedStmt(statement).statement(), parts);
        if (statement.is(ast::Kind::Block)) {
            for (const ast::Node* each : statement.children()) parts = after(*each, parts);
            return parts;
        }
        if (statement.is(ast::Kind::If)) {
            const ast::IfStmt branch(statement);
            isInDoubt_ |= raisesDoubt(branch.condition());
            return after(branch.then(), parts) & (branch.otherwise() ? after(*branch.otherwise(), parts) : parts);
        }
        const ast::Node& content =
            statement.is(ast::Kind::Expression) ? ast::ExpressionStmt(statement).expression() : statement;
        const bool isAssignment = content.is(ast::Kind::Assign) && content.op == ast::Op::None;
        const uint32_t assigned = isAssignment ? partsOf(ast::AssignExpr(content).target()) : 0;
        isInDoubt_ |= raisesDoubt(assigned ? ast::AssignExpr(content).value() : statement);
        return parts | assigned;
    }

    std::string_view field_;
    uint32_t components_;
    uint32_t whole_;
    bool isInDoubt_ = false;
};

}  // namespace

bool isAlwaysAssigned(const ast::Node& body, std::string_view field, uint32_t components) {
    return AssignmentTracer(field, components).run(body);
}

}  // namespace spvmix::frontend::surfaces
