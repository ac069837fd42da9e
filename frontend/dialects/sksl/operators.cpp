// Arithmetic, comparison and assignment. Operands must agree in their scalars; only a scalar is spread over a shape.
#include <algorithm>

#include "frontend/dialects/sksl/translator.h"
#include "frontend/syntax/parts.h"

namespace spvmix::frontend::sksl {
namespace {

RValue areEqual(Emitter& code, const RValue& a, const RValue& b) {
    if (a.type.isNumeric()) return code.all(code.binary(ast::Op::Equal, a, b));
    RValue result;
    for (uint32_t i = 0; i < a.type.count(); ++i) {
        const RValue left = code.part(a, i);
        const RValue part = areEqual(code, left, code.part(b, i));
        result = i == 0 ? part : code.binary(ast::Op::LogicalAnd, result, part);
    }
    return result;
}

/// Multiplies as in linear algebra. The result is invalid if the sizes do not fit.
RValue matrixProduct(Emitter& code, const RValue& a, const RValue& b) {
    const auto heightOf = [](const RValue& operand) { return operand.type.columns(); };
    if (a.type.count() != heightOf(b)) return {};
    if (a.type.is(TypeKind::Vector)) return code.op(spv::OpVectorTimesMatrix, floatType(b.type.count()), {a.id, b.id});
    if (b.type.is(TypeKind::Vector)) return code.op(spv::OpMatrixTimesVector, a.type.element(), {a.id, b.id});
    return code.op(spv::OpMatrixTimesMatrix, Type::matrix(Scalar::Float, b.type.count(), heightOf(a)), {a.id, b.id});
}

/// Applies an operator to operands with one kind of scalar. The result is invalid if the operator does not take them.
RValue numericOperation(Emitter& code, ast::Op op, const RValue& a, const RValue& b) {
    const Scalar scalar = a.type.scalarKind();
    const bool isScalarA = a.type.is(TypeKind::Scalar);
    const bool isScalarB = b.type.is(TypeKind::Scalar);
    if (op == ast::Op::LogicalXor) {
        return scalar == Scalar::Bool && isScalarA && isScalarB ? code.binary(ast::Op::NotEqual, a, b) : RValue();
    }
    if (scalar == Scalar::Bool) return {};
    if (op >= ast::Op::Less && op <= ast::Op::GreaterEqual)
        return isScalarA && isScalarB ? code.binary(op, a, b) : RValue();
    if (scalar == Scalar::Float && (op == ast::Op::Remainder || op >= ast::Op::ShiftLeft)) return {};

    if (op == ast::Op::Multiply && isScalarA != isScalarB) return isScalarA ? code.scale(b, a) : code.scale(a, b);
    if (op == ast::Op::Multiply && (a.type.is(TypeKind::Matrix) || b.type.is(TypeKind::Matrix))) {
        return matrixProduct(code, a, b);
    }
    if (!isScalarA && !isScalarB && !(a.type == b.type)) return {};
    const Type& type = isScalarA ? b.type : a.type;
    const RValue left = code.convert(a, type);
    return code.binary(op, left, code.convert(b, type));
}

bool holdsConstantZero(const Emitter& code, const RValue& value) {
    if (!value.id.isConstant() || !value.type.isNumeric()) return false;
    const std::vector<double> numbers = code.constantOf(value.id).numbers();
    return std::find(numbers.begin(), numbers.end(), 0.0) != numbers.end();
}

}  // namespace

Value Translator::operate(const Node& node, const Value& a, const Value& b) {
    if (!a || !b) return {};
    code_->setLocation(node.location);
    if ((node.op == ast::Op::Divide || node.op == ast::Op::Remainder) && holdsConstantZero(*code_, b)) {
        return fail(codes::kInvalidOperands, node.location, "division by zero");
    }
    const std::optional<SkType> scalar = commonScalar(a.skType(), b.skType());
    const RValue left = scalar ? code_->withScalar(a, scalar->type.scalarKind()) : RValue(a);
    const RValue right = scalar ? code_->withScalar(b, scalar->type.scalarKind()) : RValue(b);
    if (node.op == ast::Op::Equal || node.op == ast::Op::NotEqual) {
        if (left.type == right.type && !left.type.is(TypeKind::Void)) {
            scalarsCompared_ += left.type.scalarCount();
            if (scalarsCompared_ > kMaxInlinedOperations) {
                return fail(sksl_codes::kTooMuchWork, node.location,
                            "the program is too large: it compares too many numbers");
            }
            const RValue same = areEqual(*code_, left, right);
            return node.op == ast::Op::Equal ? same : code_->op(spv::OpLogicalNot, same.type, {same.id});
        }
    } else if (scalar) {
        if (const RValue result = numericOperation(*code_, node.op, left, right)) return {result, scalar->precision};
    }

    Diagnostic& error = scope_.error(codes::kInvalidOperands, node.location,
                                     fmt::format("'{}' cannot operate on '{}' and '{}'", ast::spelling(node.op),
                                                 a.skType().text(), b.skType().text()));
    if (!scalar && a.type.isNumeric() && b.type.isNumeric()) {
        error.notes.push_back(
            {"only an integer literal changes its type by itself; use a constructor, such as 'float(...)'", {}});
    } else if (scalar && node.op == ast::Op::Remainder && scalar->holds(Scalar::Float)) {
        error.notes.push_back({"use 'mod' for floats", {}});
    }
    return {};
}

Value Translator::assignment(const Node& node) {
    const ast::AssignExpr parts(node);
    const Reference target = expression(parts.target());
    Value value;
    if (node.op == ast::Op::None) {
        value = computed(parts.value());
    } else {
        const Value old = load(target, parts.target().location);
        value = operate(node, old, computed(parts.value()));
    }
    if (!checkWritable(target, parts.target().location)) return {};
    value = convert(value, target.value.skType(), parts.value().location);
    if (value) store(target, value);
    return value;
}

Value Translator::unary(const Node& node) {
    const Node& written = ast::UnaryExpr(node).operand();
    const Reference operand = expression(written);
    Value value = load(operand, written.location);
    if (!value) return {};
    code_->setLocation(node.location);
    const Type& type = value.type;
    const bool isNumber = type.isNumeric() && type.scalarKind() != Scalar::Bool;
    const bool isFloat = value.skType().holds(Scalar::Float);

    if (node.op == ast::Op::LogicalNot && type == boolType()) return code_->op(spv::OpLogicalNot, type, {value.id});
    if (node.op == ast::Op::BitNot && isNumber && !isFloat)
        return {code_->op(spv::OpNot, type, {value.id}), value.precision};
    if (node.op == ast::Op::Plus && isNumber) return value;
    if (node.op == ast::Op::Negate && isNumber) {
        // A literal too large for an `int`: negated, it is the least `int` or else can only be a float.
        if (value.precision == Precision::Literal && type == uintType() && value.id.isConstant()) {
            const double negated = -code_->constantOf(value.id).numbers()[0];
            return {code_->number(negated >= INT32_MIN ? intType() : floatType(), negated), Precision::Literal};
        }
        const auto negate = [&](std::span<const RValue> column) {
            return code_->op(isFloat ? spv::OpFNegate : spv::OpSNegate, column[0].type, {column[0].id});
        };
        return {code_->byRows(std::array{RValue(value)}, negate), value.precision};
    }
    if (node.op >= ast::Op::PreIncrement && isNumber) {
        if (!checkWritable(operand, written.location)) return {};
        const bool isUp = node.op == ast::Op::PreIncrement || node.op == ast::Op::PostIncrement;
        const RValue changed = code_->binary(isUp ? ast::Op::Add : ast::Op::Subtract, value, code_->number(type, 1));
        store(operand, changed);
        return node.op >= ast::Op::PostIncrement ? value : Value(changed, value.precision);
    }
    return fail(codes::kInvalidOperands, node.location,
                fmt::format("'{}' cannot operate on '{}'", ast::spelling(node.op), value.skType().text()));
}

}  // namespace spvmix::frontend::sksl
