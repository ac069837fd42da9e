// Unary and binary operators: the type that operands meet at, and the operation on it.
#include "frontend/lower/lowerer.h"

namespace spvmix::frontend::sema {
namespace {

bool isShift(ast::Op operation) {
    return operation == ast::Op::ShiftLeft || operation == ast::Op::ShiftRight;
}

bool isBitwise(ast::Op operation) {
    return operation >= ast::Op::BitAnd && operation <= ast::Op::BitOr;
}

/// Nothing if the operator is not defined for them.
std::optional<Type> operandType(ast::Op operation, const Type& a, const Type& b) {
    std::optional<Type> common = commonType(a, b);
    if (!common) return std::nullopt;
    if (operation == ast::Op::LogicalAnd || operation == ast::Op::LogicalOr) return common->withScalar(Scalar::Bool);
    if ((isShift(operation) || isBitwise(operation)) && isFloating(common->scalarKind())) return std::nullopt;
    if (isShift(operation)) return common->withScalar(ir::promoted(a.scalarKind(), Scalar::Int));
    if (isBitwise(operation) || operation == ast::Op::Equal || operation == ast::Op::NotEqual) return common;
    return common->withScalar(ir::promoted(common->scalarKind(), Scalar::Int));
}

/// Of `+ - * /` on two literals, in full precision.
std::optional<double> exactResult(ast::Op operation, double a, double b) {
    switch (operation) {
        case ast::Op::Add: return a + b;
        case ast::Op::Subtract: return a - b;
        case ast::Op::Multiply: return a * b;
        case ast::Op::Divide: return b == 0 ? std::nullopt : std::optional(a / b);
        default: return std::nullopt;
    }
}

spv::Op streamsOpcode(ast::Op operation) {
    switch (operation) {
        case ast::Op::Add: return spv::OpFAdd;
        case ast::Op::Subtract: return spv::OpFSub;
        case ast::Op::Multiply: return spv::OpFMul;
        case ast::Op::Divide: return spv::OpFDiv;
        default: return spv::OpNop;
    }
}

std::string cannotApply(const Node& node, const RValue& a, const RValue& b) {
    return fmt::format("'{}' cannot be applied to '{}' and '{}'", ast::spelling(node.op), a.type.text(), b.type.text());
}

}  // namespace

RValue Lowerer::unary(const Node& node) {
    const RValue operand = computed(node[0]);
    if (!operand) return {};
    if (!operand.type.isNumeric() || (node.op == ast::Op::BitNot && isFloating(operand.type.scalarKind()))) {
        return fail(codes::kInvalidOperands, node.location,
                    fmt::format("'{}' cannot be applied to '{}'", ast::spelling(node.op), operand.type.text()));
    }
    Scalar scalar =
        node.op == ast::Op::LogicalNot ? Scalar::Bool : ir::promoted(operand.type.scalarKind(), Scalar::Int);
    // `-2147483648` is an int, although its digits alone are not.
    if (node.op == ast::Op::Negate && operand.isLiteral && scalar == Scalar::UInt) scalar = Scalar::Int;
    RValue result = code_.withScalar(operand, scalar);
    if (node.op != ast::Op::Plus) {
        const spv::Op onIntegers = node.op == ast::Op::BitNot ? spv::OpNot : spv::OpSNegate;
        const uint32_t opcode = Opcodes{spv::OpFNegate, onIntegers, onIntegers, spv::OpLogicalNot}.of(scalar);
        result = code_.byRows({&result, 1},
                              [&](std::span<const RValue> row) { return code_.op(opcode, row[0].type, {row[0].id}); });
    }
    result.isLiteral = operand.isLiteral && (node.op == ast::Op::Plus || node.op == ast::Op::Negate);
    result.exact = node.op == ast::Op::Plus ? operand.exact : -operand.exact;
    // The integer 0 has no sign.
    if (!isFloating(scalar) && result.exact == 0) result.exact = 0;
    return result;
}

RValue Lowerer::binary(const Node& node) {
    if (node.has(ast::kMayHideCast)) {
        const auto isType = [&](const Node& name) {
            return namesType(name.text) && !scope_.find(name.text, kValues, unqualified());
        };
        return computed(ast::settleCasts(node, isType, scope_.arena()));
    }
    const RValue left = computed(node[0]);
    return operate(node, left, computed(node[1]));
}

RValue Lowerer::operate(const Node& node, const RValue& a, const RValue& b) {
    if (!a || !b) return {};
    if (a.type.is(TypeKind::Streams) || b.type.is(TypeKind::Streams)) return operateOnStreams(node, a, b);
    const std::optional<Type> type = operandType(node.op, a.type, b.type);
    if (!type) return fail(codes::kInvalidOperands, node.location, cannotApply(node, a, b));

    if (node.op == ast::Op::Multiply && a.type.is(TypeKind::Scalar) != b.type.is(TypeKind::Scalar)) {
        const bool isLeftScalar = a.type.is(TypeKind::Scalar);
        const RValue scaled = code_.convert(isLeftScalar ? b : a, *type);
        return code_.scale(scaled, code_.withScalar(isLeftScalar ? a : b, type->scalarKind()));
    }
    const RValue left = code_.convert(a, *type);
    RValue right = code_.convert(b, *type);
    if (isShift(node.op)) right = code_.binary(ast::Op::BitAnd, right, code_.number(*type, 31));
    const bool areLiterals = a.isLiteral && b.isLiteral && type->scalarKind() == Scalar::Float;
    const std::optional<double> exact = areLiterals ? exactResult(node.op, a.exact, b.exact) : std::nullopt;
    if (!exact) return code_.binary(node.op, left, right);

    RValue result = code_.number(*type, *exact);
    result.isLiteral = true;
    result.exact = *exact;
    return result;
}

RValue Lowerer::operateOnStreams(const Node& node, const RValue& a, const RValue& b) {
    const bool convertsLeft = !a.type.is(TypeKind::Streams) || conversionCost(a.type, b.type);
    const Type type = convertsLeft ? b.type : a.type;
    const auto fits = [&](const RValue& side) {
        return side.type.is(TypeKind::Scalar) || conversionCost(side.type, type);
    };
    const spv::Op opcode = streamsOpcode(node.op);
    if (opcode == spv::OpNop || !fits(a) || !fits(b))
        return fail(codes::kInvalidOperands, node.location, cannotApply(node, a, b));

    const auto prepare = [&](const RValue& side) {
        return code_.convert(side, side.type.isNumeric() ? floatType() : type).id;
    };
    return code_.late(Op::CombineStreams, type, {prepare(a), prepare(b)}, opcode);
}

}  // namespace spvmix::frontend::sema
