// The operators and casts of the source, on operands that have been converted for them.
#include "frontend/emit/emitter.h"

namespace spvmix::frontend::emit {
namespace {

spv::Op streamsOpcode(ast::Op operation) {
    switch (operation) {
        case ast::Op::Add: return spv::OpFAdd;
        case ast::Op::Subtract: return spv::OpFSub;
        case ast::Op::Multiply: return spv::OpFMul;
        default: return spv::OpFDiv;
    }
}

}  // namespace

RValue Emitter::unaryOperator(ast::Op operation, const RValue& value) {
    if (operation == ast::Op::Plus) return value;
    const spv::Op onIntegers = operation == ast::Op::BitNot ? spv::OpNot : spv::OpSNegate;
    const Opcodes opcodes{spv::OpFNegate, onIntegers, onIntegers, spv::OpLogicalNot};
    return byRows({&value, 1}, [&](std::span<const RValue> row) {
        return op(opcodes.of(value.type.scalarKind()), row[0].type, {row[0].id});
    });
}

RValue Emitter::binaryOperator(ast::Op operation, const RValue& a, const RValue& b) {
    if (a.type.is(TypeKind::Streams) || b.type.is(TypeKind::Streams)) {
        return late(Op::CombineStreams, a.type.isNumeric() ? b.type : a.type, {a.id, b.id}, streamsOpcode(operation));
    }
    if (a.type.is(TypeKind::Scalar) != b.type.is(TypeKind::Scalar)) {
        return a.type.is(TypeKind::Scalar) ? scale(b, a) : scale(a, b);
    }
    if (operation != ast::Op::ShiftLeft && operation != ast::Op::ShiftRight) return binary(operation, a, b);
    // HLSL wraps the count at the width of the type, where SPIR-V leaves a larger one undefined.
    return binary(operation, a,
                  binary(ast::Op::BitAnd, b, number(b.type, 8 * ir::traitsOf(b.type.scalarKind()).bytes - 1)));
}

RValue Emitter::extractBits(const RValue& word, const ir::BitField& bits) {
    const Scalar scalar = bits.type.scalarKind();
    // The shift to the right fills with the sign only if the field has one.
    const RValue value = isInteger(scalar) ? withScalar(word, scalar) : word;
    const uint32_t size = ir::traitsOf(word.type.scalarKind()).bytes * 8;
    const RValue top = binary(ast::Op::ShiftLeft, value, number(value.type, size - bits.offset - bits.width));
    return withScalar(binary(ast::Op::ShiftRight, top, number(value.type, size - bits.width)), scalar);
}

RValue Emitter::insertBits(const RValue& word, const ir::BitField& bits, const RValue& value) {
    const Type& type = word.type;
    const uint64_t ones = bits.width == 64 ? UINT64_MAX : (uint64_t{1} << bits.width) - 1;
    const RValue mask = term(Constant::fromLanes(type, {ones << bits.offset}));
    const RValue placed = binary(ast::Op::ShiftLeft, withScalar(value, type.scalarKind()), number(type, bits.offset));
    const RValue kept = binary(ast::Op::BitAnd, word, unaryOperator(ast::Op::BitNot, mask));
    return binary(ast::Op::BitOr, kept, binary(ast::Op::BitAnd, placed, mask));
}

RValue Emitter::fill(const Type& type, const RValue& scalar) {
    if (scalar.id.isConstant() && constantOf(scalar.id).lanes.empty()) return zero(type);
    if (type.isNumeric()) return convert(scalar, type);
    if (type.is(TypeKind::Array)) return construct(type, std::vector(type.count(), fill(type.element(), scalar)));
    std::vector<RValue> fields;
    fields.reserve(type.count());
    for (const ir::Field& field : type.fields()) {
        RValue filled = field.bitFields.empty() ? fill(field.type, scalar) : zero(field.type);
        for (const ir::BitField& bits : field.bitFields)
            if (!bits.name.empty()) filled = insertBits(filled, bits, convert(scalar, bits.type));
        fields.push_back(std::move(filled));
    }
    return construct(type, fields);
}

void Emitter::markCase(std::span<const uint32_t> labels, bool isDefault) {
    std::vector<Operand> literals;
    literals.reserve(labels.size());
    for (const uint32_t label : labels) literals.push_back(Operand::literal(label));
    mark(isDefault ? Op::Default : Op::Case, literals);
}

void Emitter::discardIf(const RValue& condition) {
    mark(Op::If, {condition.id});
    mark(Op::Discard);
    mark(Op::EndIf);
}

}  // namespace spvmix::frontend::emit
