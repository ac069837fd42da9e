// The walk over expressions, with literals, assignments and `?:`.
#include <algorithm>

#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {

Value Lowerer::expression(const Node& node) {
    Value value = dispatch(node);
    value.location = node.location;
    return value;
}

Value Lowerer::dispatch(const Node& node) {
    switch (node.kind) {
        case Kind::Name: return name(node);
        case Kind::Paren: return dispatch(node[0]);
        case Kind::Member: return member(node);
        case Kind::Index: return index(node);
        case Kind::Call: return call(node);
        case Kind::Unary: return node.op >= ast::Op::PreIncrement ? increment(node) : unary(node);
        case Kind::Binary: return binary(node);
        case Kind::Assign: return assignment(node);
        case Kind::Conditional: return conditional(node);
        case Kind::Comma: return comma(node);
        case Kind::Cast: return cast(node);
        default: return literal(node);
    }
}

RValue Lowerer::literal(const Node& node) {
    using ast::Suffix;
    RValue value;
    if (node.is(Kind::Bool)) return code_.number(boolType(), static_cast<double>(node.integer));
    if (node.is(Kind::Float)) {
        value = code_.number(Type::scalar(node.suffix == Suffix::Double ? Scalar::Double : Scalar::Float), node.real);
        value.exact = node.real;
    } else if (node.is(Kind::Integer)) {
        const bool isUnsigned = node.suffix == Suffix::Unsigned || node.suffix == Suffix::UnsignedLong;
        const Type type = isUnsigned || node.integer > INT32_MAX ? uintType() : intType();
        value = code_.term(Constant::fromLanes(type, {node.integer & UINT32_MAX}));
        value.exact = static_cast<double>(node.integer);
    } else if (node.is(Kind::String)) {
        return fail(codes::kNotAValue, node.location, "a string is not a value");
    } else {
        return fail(codes::kInvalidInitialiser, node.location, "this kind of initialiser does not fit here");
    }
    value.isLiteral = node.suffix == Suffix::None;
    return value;
}

Value Lowerer::comma(const Node& node) {
    for (const Node* item : node.children().first(node.childCount - 1)) evaluateAndDrop(*item);
    return expression(*node.children().back());
}

Value Lowerer::assignment(const Node& node) {
    if (rebindAlias(node) || rebindLeaves(node)) return RValue({}, {});
    if (node[1].is(Kind::Braces)) {
        const Value target = expression(node[0]);
        return checkWritable(target) ? store(target, initialise(node[1], target.type())) : RValue();
    }
    const RValue value = computed(node[1]);
    Value target = expression(node[0]);
    if (!checkWritable(target) || !value) return {};
    target.location = node.location;
    return store(target, node.op == ast::Op::None ? value : operate(node, load(target), value));
}

RValue Lowerer::increment(const Node& node) {
    const Value target = expression(node[0]);
    if (!checkWritable(target)) return {};
    if (!target.type().isNumeric() || target.type().scalarKind() == Scalar::Bool) {
        return fail(codes::kInvalidOperands, node.location,
                    fmt::format("'{}' cannot be applied to '{}'", ast::spelling(node.op), target.type().text()));
    }
    const bool adds = node.op == ast::Op::PreIncrement || node.op == ast::Op::PostIncrement;
    const RValue before = load(target);
    const RValue after =
        store(target, code_.binary(adds ? ast::Op::Add : ast::Op::Subtract, before, code_.number(before.type, 1)));
    return node.op >= ast::Op::PostIncrement ? before : after;
}

/// Whether evaluating it has no effect and reads no index that might be out of range.
bool Lowerer::isCheap(const Node& expression) {
    ast::Nodes operands = expression.children();
    switch (expression.kind) {
        case Kind::Assign: return false;
        case Kind::Name: return true;
        case Kind::Cast: return isCheap(expression[2]);
        case Kind::Index: return false;
        case Kind::Unary: return expression.op < ast::Op::PreIncrement && isCheap(expression[0]);
        case Kind::Call: {
            if (!expression[0].is(Kind::Name)) return false;
            const std::string_view callee = expression[0].text;
            const Intrinsic* intrinsic = findIntrinsic(callee);
            const bool isPure = intrinsic != nullptr && intrinsic->isPure() && callable_ != nullptr &&
                                callable_->owningStruct.is(TypeKind::Void) &&
                                !scope_.find(callee, kMethod, unqualified());
            if (!isPure && !numericType(callee)) return false;
            operands = operands.subspan(1);
            break;
        }
        default: break;
    }
    return std::all_of(operands.begin(), operands.end(), [&](const Node* operand) { return isCheap(*operand); });
}

/// With a scalar condition only the chosen side runs, unless nothing could tell.
Value Lowerer::conditional(const Node& node) {
    RValue test = computed(node[0]);
    if (test && !test.type.isNumeric()) test = convert(test, boolType(), node[0].location);
    if (test) test = code_.withScalar(test, Scalar::Bool);
    if (test && test.type.is(TypeKind::Scalar) && !(isCheap(node[1]) && isCheap(node[2]))) {
        return branchingConditional(node, test);
    }
    Value whenTrue = expression(node[1]);
    const bool picksResource = whenTrue.isResource() && test && test.type.is(TypeKind::Scalar) && test.id.isConstant();
    if (!picksResource) whenTrue = loadSide(whenTrue);
    Value whenFalse = expression(node[2]);
    if (picksResource && whenFalse.isResource()) return isConstantly(test, true) ? whenTrue : whenFalse;
    const RValue first = load(whenTrue);
    return first || !whenFalse.isResource() ? selectBetween(node, test, first, load(whenFalse)) : first;
}

RValue Lowerer::loadSide(const Value& side) {
    if (!side.isResource()) return load(side);
    return fail(codes::kUnsupported, side.location,
                "'?:' can choose a resource only by a constant: use an array of them and an index");
}

std::optional<Type> Lowerer::conditionalType(const Node& node, const Type& a, const Type& b) {
    if (a == b) return a;
    if (std::optional<Type> common = commonType(a, b)) return common;
    if (conversionCost(a, b)) return b;
    if (conversionCost(b, a)) return a;
    fail(codes::kInvalidOperands, node.location,
         fmt::format("'?:' cannot choose between '{}' and '{}'", a.text(), b.text()));
    return std::nullopt;
}

RValue Lowerer::selectBetween(const Node& node, const RValue& condition, const RValue& whenTrue,
                              const RValue& whenFalse) {
    if (!condition || !whenTrue || !whenFalse) return {};
    std::optional<Type> type = conditionalType(node, whenTrue.type, whenFalse.type);
    if (!type) return {};
    RValue test = condition;
    if (!condition.type.is(TypeKind::Scalar)) {
        type = commonType(*type, condition.type);
        if (!type) {
            return fail(codes::kInvalidOperands, node.location,
                        fmt::format("a '{}' cannot choose between values of '{}'", condition.type.text(),
                                    whenTrue.type.text()));
        }
        test = code_.convert(condition, type->withScalar(Scalar::Bool));
    }
    if (type->is(TypeKind::Void)) return whenTrue;
    const RValue first = code_.convert(whenTrue, *type);
    return code_.select(test, first, code_.convert(whenFalse, *type));
}

/// The type is not known until both sides are lowered, so the first is stored in its own. If the common type turns out
/// to be another, the second side gets a variable of its own too.
RValue Lowerer::branchingConditional(const Node& node, const RValue& condition) {
    std::array<RValue, 2> sides;
    std::array<Value, 2> variables;
    bool sharesVariable = false;
    code_.mark(Op::If, {condition.id});
    for (size_t side = 0; side < 2; ++side) {
        if (side == 1) code_.mark(Op::Else);
        const Construct branch(*this, node.location, isConstantly(condition, side == 1));
        sides[side] = loadSide(expression(node[1 + side]));
        const RValue& value = sides[side];
        if (!value || value.type.is(TypeKind::Void) || value.id.isConstant()) continue;
        sharesVariable =
            variables[0] && (value.type == sides[0].type || commonType(sides[0].type, value.type) == sides[0].type);
        variables[side] = sharesVariable ? variables[0] : newLocal(value.type);
        store(variables[side], value);
    }
    code_.mark(Op::EndIf);
    if (sharesVariable) return load(variables[0]);
    for (size_t side = 0; side < 2; ++side) {
        if (variables[side]) sides[side] = load(variables[side]);
    }
    return selectBetween(node, condition, sides[0], sides[1]);
}

}  // namespace spvmix::frontend::sema
