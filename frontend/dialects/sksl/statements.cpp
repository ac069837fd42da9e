// Statements other than loops. Each gives the ways in which it can be left, other than by returning.
#include "frontend/dialects/sksl/translator.h"
#include "frontend/sema/check/switch_cases.h"
#include "frontend/source/codes.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {

Translator::Branch::Branch(Translator& translator, Location location) : translator_(translator) {
    constexpr uint32_t kMaxDepth = 1000;  // Just under SPIR-V's own limit.
    if (++translator.branchDepth_ == kMaxDepth) {
        translator.fail(codes::kTooLarge, location, fmt::format("branches and loops nest {} deep", kMaxDepth));
    }
}

uint8_t Translator::statement(const Node& node) {
    code_->setLocation(node.location);
    switch (node.kind) {
        case Kind::Error: fail(syntax_codes::kSyntax, node.location, "this statement cannot be read"); return 0;
        case Kind::Block: return scoped(node);
        case Kind::Expression: computed(ast::ExpressionStmt(node).expression()); break;
        case Kind::Declaration:
            for (const Node* declared : node.children()) {
                if (declared->is(Kind::Error)) {
                    declareBroken(*declared);
                } else if (declared->is(Kind::Struct)) {
                    declareStruct(*declared);
                } else {
                    addName(*declared, variable(*declared, false));
                }
            }
            break;
        case Kind::If: return ifStatement(node);
        case Kind::For: return forStatement(node);
        case Kind::Switch: return switchStatement(node);
        case Kind::Break:
        case Kind::Continue: return jump(node);
        case Kind::Return: returnStatement(node); return 0;
        case Kind::While:
        case Kind::DoWhile:
            scope_
                .error(sksl_codes::kUnboundedLoop, node.location,
                       fmt::format("a '{}' loop has no known bound", node.is(Kind::While) ? "while" : "do-while"))
                .notes.push_back(
                    {"write 'for (int i = 0; i < LIMIT; ++i)' with a constant limit, and 'break' when done", {}});
            return 0;
        case Kind::Discard:
            fail(sksl_codes::kNotSksl, node.location, "a program cannot 'discard'; return a transparent colour");
            return 0;
        default: fail(sksl_codes::kNotSksl, node.location, "a statement cannot have an attribute or a layout");
    }
    return kFallsThrough;
}

uint8_t Translator::statements(ast::Nodes nodes) {
    uint8_t exits = kFallsThrough;
    for (const Node* node : nodes) {
        const uint8_t own = statement(*node);
        if ((exits & kFallsThrough) != 0) exits = (exits & ~kFallsThrough) | own;
    }
    return exits;
}

uint8_t Translator::scoped(const Node& node) {
    const Names::Block block(names_);
    return node.is(Kind::Block) ? statements(node.children()) : statement(node);
}

Value Translator::condition(const Node& expression) {
    return convert(computed(expression), {boolType()}, expression.location);
}

uint8_t Translator::ifStatement(const Node& node) {
    const ast::IfStmt parts(node);
    const Value test = condition(parts.condition());
    const Branch branch(*this, node.location);
    code_->mark(Op::If, {test.id});
    const uint8_t whenTrue = scoped(parts.then());
    uint8_t whenFalse = kFallsThrough;
    if (parts.otherwise() != nullptr) {
        code_->mark(Op::Else);
        whenFalse = scoped(*parts.otherwise());
    }
    code_->mark(Op::EndIf);
    if (!test.id.isConstant()) return whenTrue | whenFalse;
    return code_->constantOf(test.id).lane(0) != 0 ? whenTrue : whenFalse;
}

uint8_t Translator::switchStatement(const Node& node) {
    const Node& written = ast::SwitchStmt(node).selector();
    Value selector = computed(written);
    if (!(selector.type == uintType())) selector = convert(selector, {intType()}, written.location);
    sema::SwitchCases cases(node, scope_, [&](const Node& label) { return integerConstant(label, "a case's label"); });

    const Branch branch(*this, node.location);
    const Names::Block block(names_);
    ++switchDepth_;
    code_->mark(Op::Switch, {selector.id});
    uint8_t jumps = 0;
    uint8_t last = kFallsThrough;
    while (!cases.empty()) {
        const sema::SwitchCases::Group group = cases.next();
        code_->markCase(group.labels, group.isDefault);
        last = statements(group.statements);
        jumps |= last;
    }
    code_->mark(Op::EndSwitch);
    --switchDepth_;
    const bool isPassed = !cases.hasDefault() || (jumps & kBreaks) != 0 || (last & kFallsThrough) != 0;
    return (jumps & kContinues) | (isPassed ? kFallsThrough : 0);
}

uint8_t Translator::jump(const Node& node) {
    const bool isBreak = node.is(Kind::Break);
    if (loopDepth_ == 0 && (!isBreak || switchDepth_ == 0)) {
        fail(codes::kMisplacedJump, node.location,
             isBreak ? "'break' is not inside a loop or 'switch'" : "'continue' is not inside a loop");
    }
    code_->mark(isBreak ? Op::Break : Op::Continue);
    return isBreak ? kBreaks : kContinues;
}

void Translator::returnStatement(const Node& node) {
    const SkType& result = function_->result;
    const Node* value = ast::ReturnStmt(node).value();
    if (result.is(TypeKind::Void) != (value == nullptr)) {
        fail(codes::kTypeMismatch, node.location,
             value != nullptr ? fmt::format("'{}' is 'void', so it cannot return a value", function_->node->text)
                              : fmt::format("'{}' must return a '{}'", function_->node->text, result.text()));
    } else if (value == nullptr) {
        code_->mark(Op::Return);
    } else {
        code_->mark(Op::Return, {convert(computed(*value), result, value->location).id});
    }
}

}  // namespace spvmix::frontend::sksl
