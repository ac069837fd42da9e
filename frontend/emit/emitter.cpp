#include "frontend/emit/emitter.h"
#include "frontend/types/type_queries.h"
#include "ir/types/conversion_opcode.h"

#include <algorithm>

namespace spvmix::frontend::emit {
namespace {

constexpr std::array<uint8_t, 4> kInOrder{0, 1, 2, 3};

Opcodes opcodesOf(ast::Op operation) {
    using namespace spv;
    switch (operation) {
        case ast::Op::Multiply: return {OpFMul, OpIMul, OpIMul};
        case ast::Op::Divide: return {OpFDiv, OpSDiv, OpUDiv};
        case ast::Op::Remainder: return {OpFRem, OpSRem, OpUMod};
        case ast::Op::Add: return {OpFAdd, OpIAdd, OpIAdd};
        case ast::Op::Subtract: return {OpFSub, OpISub, OpISub};
        case ast::Op::ShiftLeft: return {0, OpShiftLeftLogical, OpShiftLeftLogical};
        case ast::Op::ShiftRight: return {0, OpShiftRightArithmetic, OpShiftRightLogical};
        case ast::Op::Less: return {OpFOrdLessThan, OpSLessThan, OpULessThan};
        case ast::Op::LessEqual: return {OpFOrdLessThanEqual, OpSLessThanEqual, OpULessThanEqual};
        case ast::Op::Greater: return {OpFOrdGreaterThan, OpSGreaterThan, OpUGreaterThan};
        case ast::Op::GreaterEqual: return {OpFOrdGreaterThanEqual, OpSGreaterThanEqual, OpUGreaterThanEqual};
        case ast::Op::Equal: return {OpFOrdEqual, OpIEqual, OpIEqual, OpLogicalEqual};
        case ast::Op::NotEqual: return {OpFUnordNotEqual, OpINotEqual, OpINotEqual, OpLogicalNotEqual};
        case ast::Op::BitXor: return {0, OpBitwiseXor, OpBitwiseXor, OpLogicalNotEqual};
        case ast::Op::BitAnd:
        case ast::Op::LogicalAnd: return {0, OpBitwiseAnd, OpBitwiseAnd, OpLogicalAnd};
        default: return {0, OpBitwiseOr, OpBitwiseOr, OpLogicalOr};
    }
}

bool haveOneShape(const Type& a, const Type& b) {
    return a.isNumeric() && a.kind() == b.kind() && a.rows() == b.rows() && a.columns() == b.columns();
}

/// Whether `OpCopyLogical` can go from one to the other.
bool matchLogically(const Type& a, const Type& b) {
    if (a.isNumeric() || b.isNumeric()) return a == b;
    if (a.is(TypeKind::Array)) return matchLogically(a.element(), b.element());
    for (uint32_t i = 0; i < a.count(); ++i) {
        if (!matchLogically(a.part(i), b.part(i))) return false;
    }
    return a.count() != 0;  // Outside a buffer, an empty struct is given a member.
}

}  // namespace

RValue Emitter::term(Constant value) {
    Type type = value.type;
    return {std::move(type), constant(std::move(value))};
}

RValue Emitter::op(uint32_t opcode, const Type& type, Operands operands) {
    return {type, core(static_cast<spv::Op>(opcode), type, operands)};
}

RValue Emitter::extended(uint32_t opcode, const Type& type, Operands operands) {
    return {type, glsl(static_cast<GLSLstd450>(opcode), type, operands)};
}

RValue Emitter::part(const RValue& whole, uint32_t index) {
    if (whole.type.is(TypeKind::Scalar)) return whole;
    return op(spv::OpCompositeExtract, whole.type.part(index), {whole.id, Operand::literal(index)});
}

RValue Emitter::scalarAt(const RValue& value, uint32_t position) {
    if (!value.type.is(TypeKind::Matrix)) return part(value, position);
    return part(part(value, position / value.type.columns()), position % value.type.columns());
}

RValue Emitter::pick(const RValue& value, std::span<const uint8_t> positions) {
    if (positions.size() == 1) return scalarAt(value, positions[0]);
    const auto count = static_cast<uint32_t>(positions.size());
    const Type type = Type::vector(value.type.scalarKind(), count);
    if (!value.type.is(TypeKind::Vector)) {
        std::array<RValue, 4> scalars;
        for (uint32_t i = 0; i < count; ++i) scalars[i] = scalarAt(value, positions[i]);
        return construct(type, std::span(scalars).first(count));
    }
    if (type == value.type && std::equal(positions.begin(), positions.end(), kInOrder.begin())) return value;
    std::array<Operand, 6> operands{value.id, value.id};
    for (uint32_t i = 0; i < count; ++i) operands[2 + i] = Operand::literal(positions[i]);
    return op(spv::OpVectorShuffle, type, Operands(operands.data(), 2 + count));
}

RValue Emitter::construct(const Type& type, std::span<const RValue> parts) {
    if (parts.empty()) return zero(type);
    if (parts.size() == 1 && parts[0].type == type) return {type, parts[0].id};
    std::vector<Operand> operands;
    operands.reserve(parts.size());
    for (const RValue& item : parts) operands.push_back(item.id);
    return op(spv::OpCompositeConstruct, type, operands);
}

RValue Emitter::assemble(const Type& type, std::span<const RValue> items) {
    std::vector<RValue> pending(items.rbegin(), items.rend());
    return takeFrom(pending, type);
}

void Emitter::splitNext(std::vector<RValue>& pending) {
    const RValue whole = std::move(pending.back());
    pending.pop_back();
    for (uint32_t i = whole.type.count(); i-- > 0;) {
        const RValue next = part(whole, i);
        const auto bitFields = whole.type.is(TypeKind::Struct) ? std::span(whole.type.fields()[i].bitFields)
                                                               : std::span<const ir::BitField>();
        if (bitFields.empty()) pending.push_back(next);
        for (size_t k = bitFields.size(); k-- > 0;)
            if (!bitFields[k].name.empty()) pending.push_back(extractBits(next, bitFields[k]));
    }
}

RValue Emitter::takeField(std::vector<RValue>& pending, const ir::Field& field) {
    if (field.bitFields.empty()) return takeFrom(pending, field.type);
    RValue word = zero(field.type);
    for (const ir::BitField& bits : field.bitFields)
        if (!bits.name.empty()) word = insertBits(word, bits, takeFrom(pending, bits.type));
    return word;
}

RValue Emitter::takeFrom(std::vector<RValue>& pending, const Type& type) {
    if (listedScalars(type) == 0) return zero(type);
    if (pending.back().type == type || haveOneShape(pending.back().type, type)) {
        const RValue whole = std::move(pending.back());
        pending.pop_back();
        return convert(whole, type);
    }
    std::vector<RValue> parts;
    if (!type.is(TypeKind::Scalar) && !type.is(TypeKind::Vector)) {
        parts.reserve(type.count());
        for (uint32_t i = 0; i < type.count(); ++i)
            parts.push_back(type.is(TypeKind::Struct) ? takeField(pending, type.fields()[i])
                                                      : takeFrom(pending, type.part(i)));
        return construct(type, parts);
    }
    for (uint32_t missing = type.columns(); missing > 0;) {
        const Type& next = pending.back().type;
        if ((next.is(TypeKind::Scalar) || next.is(TypeKind::Vector)) && next.columns() <= missing) {
            missing -= next.columns();
            parts.push_back(withScalar(pending.back(), type.scalarKind()));
            pending.pop_back();
        } else {
            splitNext(pending);
        }
    }
    return construct(type, parts);
}

RValue Emitter::withScalar(const RValue& value, Scalar scalar) {
    const Scalar from = value.type.scalarKind();
    if (from == scalar) return {value.type, value.id};
    const bool gainsDigits = isInteger(from) && ir::traitsOf(from).bytes < ir::traitsOf(scalar).bytes;
    if (value.isLiteral && (isFloating(scalar) || gainsDigits)) return number(Type::scalar(scalar), value.exact);
    return byRows({&value, 1}, [&](std::span<const RValue> row) {
        const RValue& line = row[0];
        const Type type = line.type.withScalar(scalar);
        if (scalar == Scalar::Bool) return binary(ast::Op::NotEqual, line, zero(line.type));
        if (from == Scalar::Bool) return op(spv::OpSelect, type, {line.id, number(type, 1).id, zero(type).id});
        const spv::Op opcode = ir::conversionOpcode(from, scalar);
        if (opcode != spv::OpUConvert) return op(opcode, type, {line.id});
        const Type widened = type.withScalar(ir::resized(from, ir::traitsOf(scalar).bytes));
        return withScalar(op(opcode, widened, {line.id}), scalar);
    });
}

RValue Emitter::reshape(const RValue& value, const Type& type) {
    const Type& from = value.type;
    if (haveOneShape(from, type)) return value;
    if (type.is(TypeKind::Scalar)) return scalarAt(value, 0);
    if (from.is(TypeKind::Vector) && type.is(TypeKind::Vector))
        return pick(value, std::span(kInOrder).first(type.count()));
    if (!from.is(TypeKind::Scalar) && from.kind() != type.kind()) return assemble(type, {&value, 1});

    std::array<RValue, 4> parts;
    for (uint32_t i = 0; i < type.count(); ++i) parts[i] = reshape(part(value, i), type.element());
    return construct(type, std::span(parts).first(type.count()));
}

RValue Emitter::convert(const RValue& value, const Type& type) {
    if (value.type == type) return {type, value.id};
    if (type.is(TypeKind::Streams)) return late(Op::ConvertStreams, type, {value.id});
    if (isDerivedFrom(value.type, type)) {
        std::vector<RValue> inherited;
        inherited.reserve(type.count());
        for (uint32_t i = 0; i < type.count(); ++i) inherited.push_back(part(value, i));
        return construct(type, inherited);
    }
    if (!type.isNumeric()) return assemble(type, {&value, 1});
    // Convert as few scalars as possible.
    if (value.type.is(TypeKind::Scalar)) return reshape(withScalar(value, type.scalarKind()), type);
    return withScalar(reshape(value, type.withScalar(value.type.scalarKind())), type.scalarKind());
}

RValue Emitter::relayOut(const RValue& value, const Type& type, bool rowMajor) {
    const Type& from = value.type;
    if (from == type) return value;
    if (from.isNumeric() && type.isNumeric()) return withScalar(value, type.scalarKind());
    if (matchLogically(from, type)) return op(spv::OpCopyLogical, type, {value.id});

    // A matrix that SPIR-V lacks lies in a buffer as an array of its columns, or rows.
    if (from.is(TypeKind::Matrix)) {
        const RValue lines = rowMajor ? value : transpose(value);
        return assemble(type, {&lines, 1});
    }
    if (type.is(TypeKind::Matrix)) {
        if (rowMajor) return assemble(type, {&value, 1});
        return transpose(assemble(Type::matrix(type.scalarKind(), type.columns(), type.rows()), {&value, 1}));
    }
    std::vector<RValue> parts;
    for (uint32_t i = 0; i < type.count(); ++i) {
        const bool isPartRowMajor =
            type.is(TypeKind::Struct) ? (from.isLaidOut() ? from : type).fields()[i].rowMajor : rowMajor;
        parts.push_back(relayOut(part(value, i), type.part(i), isPartRowMajor));
    }
    return construct(type, parts);
}

RValue Emitter::binary(ast::Op operation, const RValue& a, const RValue& b) {
    const uint32_t opcode = opcodesOf(operation).of(a.type.scalarKind());
    const bool compares = ast::isComparison(operation);
    return byRows(std::array{a, b}, [&](std::span<const RValue> rows) {
        const Type& type = rows[0].type;
        return op(opcode, compares ? type.withScalar(Scalar::Bool) : type, {rows[0].id, rows[1].id});
    });
}

RValue Emitter::scale(const RValue& value, const RValue& factor) {
    const Type& type = value.type;
    if (type.isNativeMatrix()) return op(spv::OpMatrixTimesScalar, type, {value.id, factor.id});
    if (type.is(TypeKind::Vector) && isFloating(type.scalarKind())) {
        return op(spv::OpVectorTimesScalar, type, {value.id, factor.id});
    }
    return multiply(value, convert(factor, type));
}

RValue Emitter::dot(const RValue& a, const RValue& b) {
    if (a.type.is(TypeKind::Vector) && isFloating(a.type.scalarKind())) {
        return op(spv::OpDot, a.type.element(), {a.id, b.id});
    }
    const RValue products = multiply(a, b);
    RValue sum = part(products, 0);
    for (uint32_t i = 1; i < a.type.columns(); ++i) sum = add(sum, part(products, i));
    return sum;
}

RValue Emitter::transpose(const RValue& matrix) {
    const Type& from = matrix.type;
    const Type type = Type::matrix(from.scalarKind(), from.columns(), from.rows());
    if (from.isNativeMatrix()) return op(spv::OpTranspose, type, {matrix.id});
    std::vector<RValue> scalars;
    for (uint32_t column = 0; column < from.columns(); ++column) {
        for (uint32_t row = 0; row < from.rows(); ++row)
            scalars.push_back(scalarAt(matrix, row * from.columns() + column));
    }
    return assemble(type, scalars);
}

RValue Emitter::select(const RValue& condition, const RValue& whenTrue, const RValue& whenFalse) {
    if (condition.id.isConstant() && condition.type.is(TypeKind::Scalar)) {
        return constantOf(condition.id).lane(0) != 0 ? whenTrue : whenFalse;
    }
    return byRows(std::array{condition, whenTrue, whenFalse}, [&](std::span<const RValue> rows) {
        return op(spv::OpSelect, rows[1].type, {rows[0].id, rows[1].id, rows[2].id});
    });
}

RValue Emitter::reduce(const RValue& value, spv::Op onVector, spv::Op onScalars) {
    RValue flags = withScalar(value, Scalar::Bool);
    if (flags.type.is(TypeKind::Scalar)) return flags;
    if (flags.type.is(TypeKind::Vector)) return op(onVector, boolType(), {flags.id});
    RValue result = reduce(part(flags, 0), onVector, onScalars);
    for (uint32_t row = 1; row < flags.type.rows(); ++row) {
        result = op(onScalars, boolType(), {result.id, reduce(part(flags, row), onVector, onScalars).id});
    }
    return result;
}

}  // namespace spvmix::frontend::emit
