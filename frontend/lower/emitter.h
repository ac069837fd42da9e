// Typed operations on values, over the builder. Nothing here fails: the caller has checked the types.
#pragma once

#include "frontend/sema/conversions.h"
#include "ir/tac/builder.h"

namespace spvmix::frontend::sema {

using ir::Storage;
using ir::tac::Op;
using ir::tac::Operand;
using ir::tac::Operands;

/// A computed value. It is false after an error, which has been reported.
struct Term {
    Term() = default;
    Term(Type valueType, Operand valueId) : type(std::move(valueType)), id(valueId), isValid(true) {}
    explicit operator bool() const { return isValid; }

    Type type;
    Operand id;
    bool isValid = false;
    /// A literal without a suffix keeps all its digits until it meets a type.
    bool isLiteral = false;
    double exact = 0;
};

inline Type boolType() {
    return Type::scalar(Scalar::Bool);
}
inline Type intType(uint32_t size = 1) {
    return Type::vector(Scalar::Int, size);
}
inline Type uintType(uint32_t size = 1) {
    return Type::vector(Scalar::UInt, size);
}
inline Type floatType(uint32_t size = 1) {
    return Type::vector(Scalar::Float, size);
}

/// One operation for each kind of scalar.
struct Opcodes {
    uint32_t floating = 0;
    uint32_t signedInteger = 0;
    uint32_t unsignedInteger = 0;
    uint32_t boolean = 0;

    uint32_t of(Scalar scalar) const {
        if (isFloating(scalar)) return floating;
        return scalar == Scalar::Bool ? boolean : (scalar == Scalar::Int ? signedInteger : unsignedInteger);
    }
};

class Emitter : public ir::tac::Builder {
public:
    using Builder::Builder;

    Term term(Constant value);
    Term number(const Type& type, double value) { return term(Constant::splat(type, value)); }
    Term zero(const Type& type) { return term({type, {}}); }
    Operand integer(uint32_t value) { return number(intType(), value).id; }
    Operand word(uint32_t value) { return number(uintType(), value).id; }

    Term op(uint32_t opcode, const Type& type, Operands operands);
    Term extended(uint32_t opcode, const Type& type, Operands operands);
    /// An instruction without a result.
    void perform(spv::Op opcode, Operands operands) { core(opcode, {}, operands); }

    /// One component, row, element or field. A scalar is its own only part.
    Term part(const Term& whole, uint32_t index);
    /// One scalar of a numeric value, counted row by row.
    Term scalarAt(const Term& value, uint32_t position);
    /// The scalars at those positions, as a vector or scalar.
    Term pick(const Term& value, std::span<const uint8_t> positions);
    /// `parts` have the types of the type's parts; a vector's may be vectors.
    Term construct(const Type& type, std::span<const Term> parts);
    Term construct(const Type& type, std::initializer_list<Term> parts) { return construct(type, std::span(parts)); }
    /// Takes scalars from `items` in order, whatever holds them, converting each. There must be enough.
    Term assemble(const Type& type, std::span<const Term> items);

    Term withScalar(const Term& value, Scalar scalar);
    /// There must be an implicit conversion, and neither type a resource.
    Term convert(const Term& value, const Type& type);
    /// Between a logical type and its laid-out form, either way.
    Term relayOut(const Term& value, const Type& type, bool rowMajor);

    // On numeric operands of one type. `binary` takes the operators of the source.
    Term binary(ast::Op operation, const Term& a, const Term& b);
    Term add(const Term& a, const Term& b) { return binary(ast::Op::Add, a, b); }
    Term subtract(const Term& a, const Term& b) { return binary(ast::Op::Subtract, a, b); }
    Term multiply(const Term& a, const Term& b) { return binary(ast::Op::Multiply, a, b); }
    /// `factor` is a scalar of the value's kind.
    Term scale(const Term& value, const Term& factor);
    Term dot(const Term& a, const Term& b);
    Term transpose(const Term& matrix);
    /// The condition is a scalar, or has the shape of the values.
    Term select(const Term& condition, const Term& whenTrue, const Term& whenFalse);
    Term any(const Term& value) { return reduce(value, spv::OpAny, spv::OpLogicalOr); }
    Term all(const Term& value) { return reduce(value, spv::OpAll, spv::OpLogicalAnd); }

    /// Calls `apply` with the operands, or if they are matrices with each row of theirs, and joins the results.
    template <class Apply>
    Term byRows(std::span<const Term> operands, const Apply& apply) {
        const Type& shape = operands[0].type;
        if (!shape.is(TypeKind::Matrix)) return apply(operands);
        std::vector<Term> results;
        for (uint32_t row = 0; row < shape.rows(); ++row) {
            std::vector<Term> rows;
            rows.reserve(operands.size());
            for (const Term& operand : operands) rows.push_back(part(operand, row));
            results.push_back(apply(std::span<const Term>(rows)));
        }
        return construct(shape.withScalar(results[0].type.scalarKind()), results);
    }

    /// An instruction that is not SPIR-V's.
    Operand mark(Op marker, Operands operands = {}) { return Builder::add(marker, {}, operands); }
    /// A pointer to a variable that starts as the constant, and must not be written.
    Operand localWith(const Term& constant) { return Builder::add(Op::Local, constant.type, {constant.id}); }
    Term late(Op step, const Type& type, Operands operands = {}, uint32_t code = 0) {
        return {type, Builder::add(step, type, operands, code)};
    }

private:
    Term reshape(const Term& value, const Type& type);
    Term reduce(const Term& value, spv::Op onVector, spv::Op onScalars);
    /// `pending` is a stack, with the next item last.
    Term takeFrom(std::vector<Term>& pending, const Type& type);
    void splitNext(std::vector<Term>& pending);
};

}  // namespace spvmix::frontend::sema
