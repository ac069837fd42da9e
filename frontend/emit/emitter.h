// Typed operations on values, over the builder. Nothing here fails: the caller has checked the types.
#pragma once

#include "frontend/syntax/ast.h"
#include "frontend/types/type_queries.h"
#include "ir/tac/builder.h"

namespace spvmix::frontend::emit {

using ir::Constant;
using ir::Storage;
using ir::tac::Op;
using ir::tac::Operand;
using ir::tac::Operands;

/// A computed value. It is false if there is none.
struct RValue {
    RValue() = default;
    RValue(Type valueType, Operand valueId) : type(std::move(valueType)), id(valueId), isValid(true) {}
    explicit operator bool() const { return isValid; }

    Type type;
    Operand id;
    bool isValid = false;
    /// A literal without a suffix keeps all its digits until it meets a type.
    bool isLiteral = false;
    double exact = 0;
};

/// One operation for each kind of scalar.
struct Opcodes {
    uint32_t floating = 0;
    uint32_t signedInteger = 0;
    uint32_t unsignedInteger = 0;
    uint32_t boolean = 0;

    uint32_t of(Scalar scalar) const {
        if (isFloating(scalar)) return floating;
        return scalar == Scalar::Bool ? boolean : (ir::traitsOf(scalar).isSigned ? signedInteger : unsignedInteger);
    }
};

class Emitter : public ir::tac::Builder {
public:
    using Builder::Builder;

    RValue term(Constant value);
    RValue number(const Type& type, double value) { return term(Constant::splat(type, value)); }
    RValue zero(const Type& type) { return term({type, {}}); }
    Operand integer(uint32_t value) { return number(intType(), value).id; }
    Operand word(uint32_t value) { return number(uintType(), value).id; }

    RValue op(uint32_t opcode, const Type& type, Operands operands);
    RValue extended(uint32_t opcode, const Type& type, Operands operands);
    /// An instruction without a result.
    void perform(spv::Op opcode, Operands operands) { core(opcode, {}, operands); }

    /// One component, row, element or field. A scalar is its own only part.
    RValue part(const RValue& whole, uint32_t index);
    /// One scalar of a numeric value, counted row by row.
    RValue scalarAt(const RValue& value, uint32_t position);
    /// The scalars at those positions, as a vector or scalar.
    RValue pick(const RValue& value, std::span<const uint8_t> positions);
    /// `parts` have the types of the type's parts; a vector's may be vectors.
    RValue construct(const Type& type, std::span<const RValue> parts);
    RValue construct(const Type& type, std::initializer_list<RValue> parts) {
        return construct(type, std::span(parts));
    }
    /// Takes scalars from `items` in order, whatever holds them, converting each. There must be enough.
    RValue assemble(const Type& type, std::span<const RValue> items);

    RValue withScalar(const RValue& value, Scalar scalar);
    /// There must be an implicit conversion, and neither type a resource.
    RValue convert(const RValue& value, const Type& type);
    /// Between a logical type and its laid-out form, either way.
    RValue relayOut(const RValue& value, const Type& type, bool rowMajor);

    // On numeric operands of one type. `binary` takes the operators of the source.
    RValue binary(ast::Op operation, const RValue& a, const RValue& b);
    RValue add(const RValue& a, const RValue& b) { return binary(ast::Op::Add, a, b); }
    RValue subtract(const RValue& a, const RValue& b) { return binary(ast::Op::Subtract, a, b); }
    RValue multiply(const RValue& a, const RValue& b) { return binary(ast::Op::Multiply, a, b); }
    /// `factor` is a scalar of the value's kind.
    RValue scale(const RValue& value, const RValue& factor);
    RValue dot(const RValue& a, const RValue& b);
    RValue transpose(const RValue& matrix);
    /// The condition is a scalar, or has the shape of the values.
    RValue select(const RValue& condition, const RValue& whenTrue, const RValue& whenFalse);
    RValue any(const RValue& value) { return reduce(value, spv::OpAny, spv::OpLogicalOr); }
    RValue all(const RValue& value) { return reduce(value, spv::OpAll, spv::OpLogicalAnd); }

    // operators.cpp: the source's own operators, on operands of the types that `operatorTypes` gives.
    RValue unaryOperator(ast::Op operation, const RValue& value);
    RValue binaryOperator(ast::Op operation, const RValue& a, const RValue& b);
    RValue extractBits(const RValue& word, const ir::BitField& bits);
    RValue insertBits(const RValue& word, const ir::BitField& bits, const RValue& value);
    /// An array or struct with the scalar in each of its own.
    RValue fill(const Type& type, const RValue& scalar);
    void markCase(std::span<const uint32_t> labels, bool isDefault);
    void discardIf(const RValue& condition);

    /// Calls `apply` with the operands, or if they are matrices with each row of theirs, and joins the results.
    template <class Apply>
    RValue byRows(std::span<const RValue> operands, const Apply& apply) {
        const Type& shape = operands[0].type;
        if (!shape.is(TypeKind::Matrix)) return apply(operands);
        std::vector<RValue> results;
        for (uint32_t row = 0; row < shape.rows(); ++row) {
            std::vector<RValue> rows;
            rows.reserve(operands.size());
            for (const RValue& operand : operands) rows.push_back(part(operand, row));
            results.push_back(apply(std::span<const RValue>(rows)));
        }
        return construct(shape.withScalar(results[0].type.scalarKind()), results);
    }

    /// An instruction that is not SPIR-V's.
    Operand mark(Op marker, Operands operands = {}) { return Builder::add(marker, {}, operands); }
    /// A pointer to a variable that starts as the constant, and must not be written.
    Operand localWith(const RValue& constant) { return Builder::add(Op::Local, constant.type, {constant.id}); }
    RValue late(Op step, const Type& type, Operands operands = {}, uint32_t code = 0) {
        return {type, Builder::add(step, type, operands, code)};
    }

private:
    RValue reshape(const RValue& value, const Type& type);
    RValue reduce(const RValue& value, spv::Op onVector, spv::Op onScalars);
    /// `pending` is a stack, with the next item last.
    RValue takeFrom(std::vector<RValue>& pending, const Type& type);
    RValue takeField(std::vector<RValue>& pending, const ir::Field& field);
    void splitNext(std::vector<RValue>& pending);
};

}  // namespace spvmix::frontend::emit
