// Intrinsics on whole vectors and matrices.
#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

using enum Domain;

std::vector<RValue> vectors(Invocation& call, size_t count) {
    std::vector<RValue> operands = call.unified(count);
    if (operands.empty() || !operands[0].type.is(TypeKind::Matrix)) return operands;
    const Type matrix = operands[0].type;
    if (matrix.rows() > 1 && matrix.columns() > 1) {
        call.reject(fmt::format("takes vectors, not '{}'", matrix.text()));
        return {};
    }
    for (RValue& operand : operands)
        operand = call.code.convert(operand, Type::vector(matrix.scalarKind(), matrix.scalarCount()));
    return operands;
}

RValue onVectors(Invocation& call) {
    const std::vector<RValue> operands = vectors(call, call.arguments.size());
    if (operands.empty()) return {};
    const uint32_t operation = call.intrinsic.codes.floating;
    std::array<Operand, 3> ids;
    for (size_t i = 0; i < operands.size(); ++i) ids[i] = operands[i].id;
    const Type& type = operands[0].type;
    const bool measures = operation == GLSLstd450Length || operation == GLSLstd450Distance;
    return call.code.extended(operation, measures ? type.element() : type, Operands(ids.data(), operands.size()));
}

RValue dot(Invocation& call) {
    const std::vector<RValue> operands = vectors(call, 2);
    return operands.empty() ? RValue() : call.code.dot(operands[0], operands[1]);
}

RValue cross(Invocation& call) {
    const bool isDouble = call.arguments[0].type().scalarKind() == Scalar::Double;
    const Type type = Type::vector(isDouble ? Scalar::Double : Scalar::Float, 3);
    const RValue a = call.argument(0, type);
    const RValue b = call.argument(1, type);
    return a && b ? call.code.extended(GLSLstd450Cross, type, {a.id, b.id}) : RValue();
}

RValue refract(Invocation& call) {
    const std::vector<RValue> operands = vectors(call, 2);
    const RValue ratio = call.argument(2, floatType());
    if (operands.empty() || !ratio) return {};
    return call.code.extended(GLSLstd450Refract, operands[0].type, {operands[0].id, operands[1].id, ratio.id});
}

RValue transpose(Invocation& call) {
    RValue matrix = call.numeric(0);
    if (!matrix || matrix.type.is(TypeKind::Scalar)) return matrix;
    if (matrix.type.is(TypeKind::Vector))
        return call.reject(fmt::format("takes a matrix, not '{}'", matrix.type.text()));
    return call.code.transpose(matrix);
}

RValue determinant(Invocation& call) {
    RValue matrix = call.numeric(0);
    if (!matrix || matrix.type.is(TypeKind::Scalar)) return matrix;
    if (matrix.type.rows() != matrix.type.columns()) {
        return call.reject(fmt::format("takes a square matrix, not '{}'", matrix.type.text()));
    }
    return call.code.extended(GLSLstd450Determinant, Type::scalar(matrix.type.scalarKind()), {matrix.id});
}

/// For what SPIR-V has no instruction. Each is a matrix, or a vector that counts as a row on the left and a column on
/// the right.
RValue multiplyByDots(Emitter& code, const RValue& a, const RValue& b, const Type& result) {
    const auto linesOf = [&](const RValue& value) {
        if (!value.type.is(TypeKind::Matrix)) return std::vector{value};
        std::vector<RValue> lines;
        for (uint32_t i = 0; i < value.type.rows(); ++i) lines.push_back(code.part(value, i));
        return lines;
    };
    const std::vector<RValue> columns = linesOf(b.type.is(TypeKind::Matrix) ? code.transpose(b) : b);
    std::vector<RValue> products;
    for (const RValue& row : linesOf(a)) {
        for (const RValue& column : columns) products.push_back(code.dot(row, column));
    }
    return code.assemble(result, products);
}

/// Where the inner sizes differ, the larger is cut to the smaller.
RValue mul(Invocation& call) {
    Emitter& code = call.code;
    RValue a = call.numeric(0);
    RValue b = a ? call.numeric(1) : RValue();
    if (!b) return {};
    const Scalar scalar = ir::promoted(a.type.scalarKind(), b.type.scalarKind());
    a = code.withScalar(a, scalar);
    b = code.withScalar(b, scalar);
    if (a.type.is(TypeKind::Scalar)) return code.scale(b, a);
    if (b.type.is(TypeKind::Scalar)) return code.scale(a, b);

    const bool isLeftMatrix = a.type.is(TypeKind::Matrix);
    const bool isRightMatrix = b.type.is(TypeKind::Matrix);
    const uint32_t rows = a.type.rows();
    const uint32_t inner = std::min(a.type.columns(), b.type.count());
    const uint32_t columns = isRightMatrix ? b.type.columns() : 1;
    a = code.convert(a, isLeftMatrix ? matrixType(scalar, rows, inner) : Type::vector(scalar, inner));
    b = code.convert(b, isRightMatrix ? matrixType(scalar, inner, columns) : Type::vector(scalar, inner));
    const Type result =
        isLeftMatrix && isRightMatrix ? matrixType(scalar, rows, columns) : Type::vector(scalar, rows * columns);

    // HLSL's rows are SPIR-V's columns, so the operands change sides.
    const bool isNative = (isLeftMatrix || isRightMatrix) && isLeftMatrix == a.type.isNativeMatrix() &&
                          isRightMatrix == b.type.isNativeMatrix();
    if (!isNative) return multiplyByDots(code, a, b, result);
    if (isLeftMatrix && isRightMatrix) return code.op(spv::OpMatrixTimesMatrix, result, {b.id, a.id});
    return code.op(isLeftMatrix ? spv::OpVectorTimesMatrix : spv::OpMatrixTimesVector, result, {b.id, a.id});
}

RValue distanceVector(Invocation& call) {
    Emitter& code = call.code;
    const std::vector<RValue> operands = vectors(call, 2);
    if (operands.empty()) return {};
    const Type type = Type::vector(operands[0].type.scalarKind(), 4);
    const RValue a = call.argument(0, type);
    const RValue b = call.argument(1, type);
    if (!a || !b) return {};
    return code.construct(
        type, {code.number(type.element(), 1), code.part(code.multiply(a, b), 1), code.part(a, 2), code.part(b, 3)});
}

RValue lighting(Invocation& call) {
    Emitter& code = call.code;
    const Type type = floatType();
    const std::array<RValue, 3> inputs{call.argument(0, type), call.argument(1, type), call.argument(2, type)};
    if (!inputs[0] || !inputs[1] || !inputs[2]) return {};
    const RValue zero = code.zero(type);
    const RValue one = code.number(type, 1);
    const RValue diffuse = code.extended(GLSLstd450FMax, type, {inputs[0].id, zero.id});
    const RValue lowest = code.extended(GLSLstd450FMin, type, {inputs[0].id, inputs[1].id});
    const RValue power = code.extended(GLSLstd450Pow, type, {inputs[1].id, inputs[2].id});
    return code.construct(floatType(4),
                          {one, diffuse, code.select(code.binary(ast::Op::Less, lowest, zero), zero, power), one});
}

constexpr auto kGeometryIntrinsics = std::to_array<Intrinsic>({
    {"length", 1, 1, onVectors, Floating, {GLSLstd450Length}},
    {"distance", 2, 2, onVectors, Floating, {GLSLstd450Distance}},
    {"normalize", 1, 1, onVectors, Floating, {GLSLstd450Normalize}},
    {"reflect", 2, 2, onVectors, Floating, {GLSLstd450Reflect}},
    {"faceforward", 3, 3, onVectors, Floating, {GLSLstd450FaceForward}},
    {"dot", 2, 2, dot, Number},
    {"cross", 2, 2, cross},
    {"refract", 3, 3, refract, Float},
    {"transpose", 1, 1, transpose},
    {"determinant", 1, 1, determinant, Floating},
    {"mul", 2, 2, mul, Number},
    {"dst", 2, 2, distanceVector, Number},
    {"lit", 3, 3, lighting},
});

}  // namespace

Intrinsics geometryIntrinsics() {
    return kGeometryIntrinsics;
}

}  // namespace spvmix::frontend::sema
