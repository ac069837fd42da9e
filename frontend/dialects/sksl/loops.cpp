// The one form of loop, which is that of GLSL ES 1.0: an index that only the header changes, between constants.
#include <cmath>

#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {
namespace {

/// Counting takes time, so all the loops of a file together have a limit, even those that never run.
constexpr uint64_t kMaxPassesCounted = 100 * kMaxPasses;

const Node& withoutParentheses(const Node& expression) {
    return expression.is(Kind::Paren) ? withoutParentheses(ast::ParenExpr(expression).inner()) : expression;
}

/// The operation, if it is of that kind and its first operand is the index.
const Node* operationOn(const Node& index, const Node* expression, Kind kind) {
    if (expression == nullptr) return nullptr;
    const Node& operation = withoutParentheses(*expression);
    if (!operation.is(kind)) return nullptr;
    const Node& operand =
        withoutParentheses(kind == Kind::Unary ? ast::UnaryExpr(operation).operand() : ast::Operands(operation).left());
    return operand.is(Kind::Name) && operand.text == index.text ? &operation : nullptr;
}

/// Finds a loop's index. Returns null unless the header declares exactly one variable, with a value.
const Node* indexOf(const Node& loop) {
    const Node* first = ast::ForStmt(loop).start();
    if (first == nullptr || !first->is(Kind::Declaration) || first->children().size() != 1) return nullptr;
    const Node& index = *first->children().front();
    return index.is(Kind::Variable) && ast::Variable{index}.initialiser() != nullptr ? &index : nullptr;
}

}  // namespace

std::optional<double> Translator::loopConstant(const Node& expression, const SkType& type, std::string_view role) {
    const Value value = convert(computed(expression), type, expression.location);
    if (value && value.id.isConstant()) return code_->constantOf(value.id).numbers()[0];
    if (value) {
        fail(sksl_codes::kUnboundedLoop, expression.location,
             fmt::format("the loop has no known bound, as its {} is not a constant", role));
    }
    return std::nullopt;
}

/// Checks a loop's header, and declares its index.
std::optional<CountedLoop> Translator::loopHeader(const Node& node) {
    const auto refuse = [&](const Node* place, std::string_view problem) {
        fail(sksl_codes::kUnboundedLoop, (place != nullptr ? place : &node)->location,
             fmt::format("the loop has no known bound: {}", problem));
        return std::nullopt;
    };
    const Node* index = indexOf(node);
    if (index == nullptr) {
        if (const Node* start = ast::ForStmt(node).start()) statement(*start);
        return refuse(nullptr, "it must start by declaring one index with a constant value");
    }
    const std::optional<SkType> type = variableType(*index, 0, "the index of a loop");
    if (!type || !type->is(TypeKind::Scalar) || type->holds(Scalar::Bool)) {
        addName(*index, {});
        return type ? refuse(index, "its index must be an integer or a float") : std::nullopt;
    }
    const std::optional<double> first = loopConstant(*ast::Variable{*index}.initialiser(), *type, "first value");
    Symbol meaning = local(*index, *type, code_->number(type->type, first.value_or(0)));
    meaning.readOnlyBecause = "the index of a loop, whose bound must be known";
    addName(*index, std::move(meaning));

    const Node* test = operationOn(*index, ast::ForStmt(node).condition(), Kind::Binary);
    if (test == nullptr || test->op < ast::Op::Less || test->op > ast::Op::NotEqual) {
        return refuse(ast::ForStmt(node).condition(),
                      fmt::format("its condition must compare '{}' with a constant", index->text));
    }
    const std::optional<double> bound = loopConstant(ast::BinaryExpr(*test).right(), *type, "limit");

    std::optional<double> step;
    const Node* count = operationOn(*index, ast::ForStmt(node).step(), Kind::Unary);
    const Node* stride = operationOn(*index, ast::ForStmt(node).step(), Kind::Assign);
    if (count != nullptr && count->op >= ast::Op::PreIncrement) {
        step = count->op == ast::Op::PreIncrement || count->op == ast::Op::PostIncrement ? 1 : -1;
    } else if (stride != nullptr && (stride->op == ast::Op::Add || stride->op == ast::Op::Subtract)) {
        step = loopConstant(ast::AssignExpr(*stride).value(), *type, "step");
        if (step && stride->op == ast::Op::Subtract) step = -*step;
    } else {
        return refuse(ast::ForStmt(node).step(),
                      fmt::format("its step must be '++', '--', '+=' or '-=' on '{}'", index->text));
    }
    if (!first || !bound || !step) return std::nullopt;

    CountedLoop loop{type->type, *first, test->op, *bound, *step};
    // Rounding could carry a float past the one value that ends the loop.
    if (type->holds(Scalar::Float) && loop.comparison == ast::Op::NotEqual && (*bound - *first) * *step > 0) {
        loop.comparison = *step > 0 ? ast::Op::Less : ast::Op::Greater;
    }
    return loop;
}

uint8_t Translator::forStatement(const Node& node) {
    const Names::Block block(names_);
    const Branch branch(*this, node.location);
    const std::optional<CountedLoop> loop = loopHeader(node);
    code_->setLocation(node.location);
    Reference index;
    bool isSkipped = false;
    if (loop) {
        const bool canCount = passesCounted_ <= kMaxPassesCounted;
        const std::optional<uint32_t> passes = canCount ? countPasses(*loop) : 0;
        passesCounted_ += passes.value_or(kMaxPasses);
        if (!passes) {
            fail(sksl_codes::kUnboundedLoop, node.location,
                 fmt::format("the loop does not end within {} passes", kMaxPasses));
        } else if (canCount && passesCounted_ > kMaxPassesCounted) {
            fail(sksl_codes::kTooMuchWork, node.location, "the program is too large: it has too many long loops");
        }
        isSkipped = passes == 0U;
        routine_->passes.push_back(passes.value_or(0));
        index = named(indexOf(node)->text, node.location);
        // A driver that unrolls multiplies the step, where the loop adds it up, and may then count another number.
        const bool isExact = std::trunc(loop->first) == loop->first && std::trunc(loop->step) == loop->step;
        code_->hint(code_->mark(Op::Loop), isExact ? 0 : ir::tac::kDontUnroll);
    }
    // It is missing after an error in its name.
    if (index) {
        const RValue bound = code_->number(loop->type, loop->bound);
        code_->mark(Op::While, {code_->binary(loop->comparison, load(index, node.location), bound).id});
    }
    ++loopDepth_;
    const uint8_t exits = scoped(ast::ForStmt(node).body());
    --loopDepth_;
    if (index) {
        code_->setLocation(node.location);
        code_->mark(Op::Continuing);
        const bool isInteger = loop->type.scalarKind() != Scalar::Float;
        // An integer's step wraps, so that an unsigned index can count down.
        const auto wrapped = static_cast<uint32_t>(isInteger ? static_cast<int64_t>(loop->step) : 0);
        const RValue step = isInteger ? code_->term({loop->type, {wrapped}}) : code_->number(loop->type, loop->step);
        store(index, code_->add(load(index, node.location), step));
        code_->mark(Op::EndLoop);
    }
    // As in Skia, a loop that is entered, and whose body always returns, counts as returning.
    return exits == 0 && !isSkipped ? 0 : kFallsThrough;
}

}  // namespace spvmix::frontend::sksl
