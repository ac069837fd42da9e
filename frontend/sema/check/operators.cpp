// Unary, binary and conditional operators: the types that their operands meet at.
#include "frontend/sema/check/checker.h"

namespace spvmix::frontend::sema {
namespace {

/// The result of `+ - * /` on two literals, in full precision.
std::optional<double> exactResult(ast::Op operation, double a, double b) {
    switch (operation) {
        case ast::Op::Add: return a + b;
        case ast::Op::Subtract: return a - b;
        case ast::Op::Multiply: return a * b;
        case ast::Op::Divide: return b == 0 ? std::nullopt : std::optional(a / b);
        default: return std::nullopt;
    }
}

}  // namespace

ExprId Checker::unary(const Node& node) {
    const ExprId id = expression(ast::UnaryExpr(node).operand());
    if (const ExprId result = overloadedOperator(node, ast::spelling(node.op), {&id, 1}); result != ExprId::None)
        return result;
    if (isError(read(id))) return error();
    const Expression& operand = at(id);
    if (!operand.type.isNumeric() || (node.op == ast::Op::BitNot && isFloating(operand.type.scalarKind()))) {
        return fail(codes::kInvalidOperands, node.location,
                    fmt::format("'{}' cannot be applied to '{}'", ast::spelling(node.op), operand.type.text()));
    }
    Scalar scalar = node.op == ast::Op::LogicalNot ? Scalar::Bool : ir::asNumber(operand.type.scalarKind());
    // `-2147483648` is an int, although its digits alone are not.
    if (node.op == ast::Op::Negate && operand.isLiteral && scalar == Scalar::UInt) scalar = Scalar::Int;
    const Type type = operand.type.withScalar(scalar).asEnumeration(0);
    // The integer 0 has no sign.
    const bool negates = node.op == ast::Op::Negate && (isFloating(scalar) || operand.exact != 0);
    return add({.kind = ExprKind::Unary,
                .type = type,
                .isUntyped = operand.isUntyped,
                .isLiteral = operand.isLiteral && (node.op == ast::Op::Plus || node.op == ast::Op::Negate),
                .exact = negates ? -operand.exact : operand.exact,
                .op = node.op},
               {converted(id, type)});
}

Type Checker::typeBeside(ExprId operand, ExprId other) const {
    return at(operand).isUntyped && !at(other).isUntyped ? literalBeside(typeOf(operand), typeOf(other))
                                                         : typeOf(operand);
}

std::optional<OperatorTypes> Checker::typesFor(const Node& node, ExprId left, ExprId right) {
    Type first = typeBeside(left, right);
    // To DXC, a literal has 64 bits until it meets a type, so `1 << 40` keeps its bit.
    const bool shiftsPastWord =
        node.op == ast::Op::ShiftLeft && at(left).isUntyped && at(right).isLiteral && at(right).exact >= 32;
    if (shiftsPastWord && context_.interface().followsDxc() && isInteger(first.scalarKind()))
        first = first.withScalar(Scalar::Int64);
    std::optional<OperatorTypes> types = operatorTypes(node.op, first, typeBeside(right, left));
    if (!types) {
        context_.error(codes::kInvalidOperands, node.location,
                       fmt::format("'{}' cannot be applied to '{}' and '{}'", ast::spelling(node.op),
                                   typeOf(left).text(), typeOf(right).text()));
    }
    return types;
}

ExprId Checker::binary(const Node& node) {
    if (node.has(ast::kMayHideCast)) {
        const auto isType = [&](const Node& candidate) {
            const bool isScoped = findLocal(candidate) != nullptr || findScoped(candidate, false);
            return namesType(candidate) && (isScoped || !context_.find(candidate.text, kValues, searchFor(candidate)));
        };
        return value(ast::settleCasts(node, isType, context_.arena()));
    }
    const ExprId left = expression(ast::BinaryExpr(node).left());
    const bool isLogical = node.op == ast::Op::LogicalAnd || node.op == ast::Op::LogicalOr;
    const bool mayStop = isLogical && typeOf(left).is(TypeKind::Scalar) && context_.interface().hlslVersion() >= 2021;
    const ExprId right = mayStop ? conditionalSide(node, ast::BinaryExpr(node).right(),
                                                   isConstantly(left, node.op == ast::Op::LogicalOr))
                                 : expression(ast::BinaryExpr(node).right());
    return finishBinary(node, left, right, mayStop);
}

ExprId Checker::finishBinary(const Node& node, ExprId left, ExprId right, bool mayStop) {
    if (const ExprId result = overloadedOperator(node, ast::spelling(node.op), std::array{left, right});
        result != ExprId::None)
        return result;
    left = read(left);
    right = read(right);
    if (isError(left) || isError(right)) return error();
    const bool stops =
        mayStop && typeOf(right).is(TypeKind::Scalar) && (!at(right).isCheap || at(left).constant != nullptr);
    return stops ? shortCircuit(node, left, right) : operate(node, left, right);
}

/// From HLSL 2021 on, `a && b` is `a ? b : false`.
ExprId Checker::shortCircuit(const Node& node, ExprId left, ExprId right) {
    const bool isOr = node.op == ast::Op::LogicalOr;
    const ExprId test = converted(left, boolType());
    const ExprId decided = addNumber(boolType(), isOr ? 1 : 0);
    const ExprId second = converted(right, boolType());
    return add({.kind = ExprKind::Branch, .type = boolType()},
               {test, isOr ? decided : second, isOr ? second : decided});
}

ExprId Checker::operate(const Node& node, ExprId left, ExprId right) {
    const std::optional<OperatorTypes> types = typesFor(node, left, right);
    if (!types) return error();
    const Expression& a = at(left);
    const Expression& b = at(right);
    Expression result{.kind = ExprKind::Binary,
                      .type = withPrecisionOf(types->result, std::array{left, right}),
                      .isUntyped = a.isUntyped && b.isUntyped,
                      .op = node.op};
    const bool areLiterals = a.isLiteral && b.isLiteral && types->result.scalarKind() == Scalar::Float;
    if (const std::optional<double> exact = areLiterals ? exactResult(node.op, a.exact, b.exact) : std::nullopt) {
        result.constant = &tree_.constants.add(Constant::splat(result.type, *exact));
        result.isLiteral = true;
        result.exact = *exact;
    }
    return add(std::move(result), {converted(left, types->left), converted(right, types->right)});
}

ExprId Checker::conditionalSide(const Node& node, const Node& side, bool isDead) {
    const Construct branch(*this, node.location, isDead);
    const ExprId id = expression(side);
    return at(id).isResource() || at(id).is(Category::ResourceStruct) ? id : read(id);
}

/// With a scalar condition only the chosen side runs, unless nothing could tell.
ExprId Checker::conditional(const Node& node) {
    const ast::ConditionalExpr parts(node);
    ExprId test = value(parts.condition());
    test = convert(test, typeOf(test).isNumeric() ? typeOf(test).withScalar(Scalar::Bool) : boolType(),
                   parts.condition().location);
    const ExprId whenTrue = conditionalSide(node, parts.whenTrue(), isConstantly(test, false));
    const ExprId whenFalse = conditionalSide(node, parts.whenFalse(), isConstantly(test, true));
    return anyError(std::array{test, whenTrue, whenFalse}) ? error() : choose(node, test, whenTrue, whenFalse);
}

ExprId Checker::choose(const Node& node, ExprId test, ExprId whenTrue, ExprId whenFalse) {
    const std::optional<Type> type = conditionalType(node, test, whenTrue, whenFalse);
    if (!type) return error();
    const bool isScalar = typeOf(test).is(TypeKind::Scalar);
    if (!isScalar) test = converted(test, type->withScalar(Scalar::Bool));
    const bool isCheap = at(whenTrue).isCheap && at(whenFalse).isCheap;
    Expression result{.kind = isScalar && !isCheap ? ExprKind::Branch : ExprKind::Select,
                      .type = withPrecisionOf(*type, std::array{whenTrue, whenFalse}),
                      .isUntyped = at(whenTrue).isUntyped && at(whenFalse).isUntyped};
    if (typeOf(whenTrue).enumeration() == typeOf(whenFalse).enumeration())
        result.type = result.type.asEnumeration(type->enumeration());
    // Before HLSL 2021 both sides are evaluated. In a mixin only the chosen one ever is.
    const bool runsBoth = context_.isPlainHlsl() && context_.interface().hlslVersion() < 2021;
    if (runsBoth && (hasEffect(whenTrue) || hasEffect(whenFalse))) result.kind = ExprKind::Select;
    if (type->is(TypeKind::Void)) result.kind = ExprKind::Branch;
    if (isOrHoldsResources(*type)) {
        lateConstants_.push_back({.value = test, .intrinsic = nullptr, .location = at(whenTrue).location});
        result.kind = ExprKind::PickResource;
        result.category = categoryOf(*type);
        result.isCheap = false;
        result.place.resource.isCoherent =
            at(whenTrue).place.resource.isCoherent && at(whenFalse).place.resource.isCoherent;
    }
    return add(std::move(result), {test, converted(whenTrue, *type), converted(whenFalse, *type)});
}

std::optional<Type> Checker::conditionalType(const Node& node, ExprId test, ExprId whenTrue, ExprId whenFalse) {
    const Type a = typeBeside(whenTrue, whenFalse);
    const Type b = typeBeside(whenFalse, whenTrue);
    std::optional<Type> type = a == b ? a : commonType(a, b);
    if (!type && canConvert(a, b)) type = b;
    if (!type && canConvert(b, a)) type = a;
    if (!type) {
        context_.error(codes::kInvalidOperands, node.location,
                       fmt::format("'?:' cannot choose between '{}' and '{}'", a.text(), b.text()));
        return std::nullopt;
    }
    if (typeOf(test).is(TypeKind::Scalar)) return type;
    type = commonType(*type, typeOf(test));
    if (!type) {
        context_.error(codes::kInvalidOperands, node.location,
                       fmt::format("a '{}' cannot choose between values of '{}'", typeOf(test).text(), a.text()));
    }
    return type;
}

}  // namespace spvmix::frontend::sema
