// Intrinsics on whole vectors and matrices.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"
#include "frontend/types/builtin_types.h"

namespace spvmix::frontend::intrinsics {
namespace {

using enum Domain;

/// The vector at which the next arguments meet. A matrix of one row or column counts as one.
Type vectorType(Match& match, size_t count) {
    Type type = match.numericType(count);
    if (!type.is(TypeKind::Matrix)) return type;
    if (type.rows() == 1 || type.columns() == 1) return Type::vector(type.scalarKind(), type.scalarCount());
    match.reject(fmt::format("takes vectors, not '{}'", type.text()));
    return floatType();
}

Type matchVectors(Match& match) {
    return match.takeEach(match.remaining(), vectorType(match, match.remaining()));
}

Type matchMeasure(Match& match) {
    return matchVectors(match).element();
}

RValue onVectors(Invocation& call) {
    std::array<Operand, 3> ids;
    for (size_t i = 0; i < call.arguments.size(); ++i) ids[i] = call[i].id;
    return call.code.extended(call.intrinsic.codes.floating, call.result, Operands(ids.data(), call.arguments.size()));
}

RValue dot(Invocation& call) {
    return call.code.dot(call[0], call[1]);
}

/// `dot2add` multiplies two pairs, which may have 16 bits, and adds them to a sum that has 32.
Type matchDotAndAdd(Match& match) {
    match.takeEach(2, floatType(2));
    return match.take(floatType());
}

RValue dotAndAdd(Invocation& call) {
    return call.code.add(dot(call), call[2]);
}

Type matchCross(Match& match) {
    return match.takeEach(2, Type::vector(match.numericType(2).scalarKind(), 3));
}

Type matchRefract(Match& match) {
    Type type = match.takeEach(2, vectorType(match, 2));
    match.take(type.element());
    return type;
}

Type matchTranspose(Match& match) {
    const Type type = match.takeNumeric();
    if (type.is(TypeKind::Vector)) match.reject(fmt::format("takes a matrix, not '{}'", type.text()));
    return matrixType(type.scalarKind(), type.columns(), type.rows());
}

RValue transpose(Invocation& call) {
    return call[0].type.is(TypeKind::Scalar) ? call[0] : call.code.transpose(call[0]);
}

Type matchDeterminant(Match& match) {
    const Type type = match.takeNumeric();
    if (type.rows() != type.columns()) match.reject(fmt::format("takes a square matrix, not '{}'", type.text()));
    return Type::scalar(type.scalarKind());
}

RValue determinant(Invocation& call) {
    return call[0].type.is(TypeKind::Scalar) ? call[0] : onVectors(call);
}

/// For what SPIR-V has no instruction. Each is a matrix, or a vector that counts as a row on the left and a column on
/// the right.
RValue multiplyByDots(Emitter& code, const RValue& a, const RValue& b, const Type& result) {
    const auto linesOf = [&](const RValue& value) {
        if (!value.type.is(TypeKind::Matrix)) return std::vector{value};
        std::vector<RValue> lines;
        lines.reserve(value.type.rows());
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
Type matchMul(Match& match) {
    const Type& a = match.arguments[0].type;
    const Type& b = match.arguments[1].type;
    if (!a.isNumeric() || !b.isNumeric()) return unified(match);
    const Scalar scalar =
        ir::asNumber(ir::promoted(match.typeAmong(0, 2).scalarKind(), match.typeAmong(1, 2).scalarKind()));
    if (a.is(TypeKind::Scalar) || b.is(TypeKind::Scalar)) {
        match.take(a.withScalar(scalar));
        match.take(b.withScalar(scalar));
        return (a.is(TypeKind::Scalar) ? b : a).withScalar(scalar);
    }
    const bool isLeftMatrix = a.is(TypeKind::Matrix);
    const bool isRightMatrix = b.is(TypeKind::Matrix);
    const uint32_t inner = std::min(a.columns(), b.count());
    const uint32_t columns = isRightMatrix ? b.columns() : 1;
    match.take(isLeftMatrix ? matrixType(scalar, a.rows(), inner) : Type::vector(scalar, inner));
    match.take(isRightMatrix ? matrixType(scalar, inner, columns) : Type::vector(scalar, inner));
    return isLeftMatrix && isRightMatrix ? matrixType(scalar, a.rows(), columns)
                                         : Type::vector(scalar, a.rows() * columns);
}

RValue mul(Invocation& call) {
    Emitter& code = call.code;
    const RValue& a = call[0];
    const RValue& b = call[1];
    // Cutting the inner size to 1 can leave a scalar beside a matrix of one line, whose product is a vector.
    if (a.type.is(TypeKind::Scalar)) return code.convert(code.scale(b, a), call.result);
    if (b.type.is(TypeKind::Scalar)) return code.convert(code.scale(a, b), call.result);
    const bool isLeftMatrix = a.type.is(TypeKind::Matrix);
    const bool isRightMatrix = b.type.is(TypeKind::Matrix);
    const bool isNative = (isLeftMatrix || isRightMatrix) && isLeftMatrix == a.type.isNativeMatrix() &&
                          isRightMatrix == b.type.isNativeMatrix();
    if (!isNative) return multiplyByDots(code, a, b, call.result);
    // HLSL's rows are SPIR-V's columns, so the operands change sides.
    if (isLeftMatrix && isRightMatrix) return code.op(spv::OpMatrixTimesMatrix, call.result, {b.id, a.id});
    return code.op(isLeftMatrix ? spv::OpVectorTimesMatrix : spv::OpMatrixTimesVector, call.result, {b.id, a.id});
}

Type matchDistanceVector(Match& match) {
    return match.takeEach(2, Type::vector(vectorType(match, 2).scalarKind(), 4));
}

RValue distanceVector(Invocation& call) {
    Emitter& code = call.code;
    return code.construct(call.result,
                          {code.number(call.result.element(), 1), code.part(code.multiply(call[0], call[1]), 1),
                           code.part(call[0], 2), code.part(call[1], 3)});
}

Type matchLighting(Match& match) {
    match.takeEach(3, floatType());
    return floatType(4);
}

RValue lighting(Invocation& call) {
    Emitter& code = call.code;
    const Type type = floatType();
    const RValue zero = code.zero(type);
    const RValue one = code.number(type, 1);
    const RValue diffuse = code.extended(GLSLstd450FMax, type, {call[0].id, zero.id});
    const RValue lowest = code.extended(GLSLstd450FMin, type, {call[0].id, call[1].id});
    const RValue power = code.extended(GLSLstd450Pow, type, {call[1].id, call[2].id});
    return code.construct(floatType(4),
                          {one, diffuse, code.select(code.binary(ast::Op::Less, lowest, zero), zero, power), one});
}

constexpr auto kGeometryIntrinsics = std::to_array<Intrinsic>({
    {"length", 1, 1, matchMeasure, onVectors, Floating, {GLSLstd450Length}},
    {"distance", 2, 2, matchMeasure, onVectors, Floating, {GLSLstd450Distance}},
    {"normalize", 1, 1, matchVectors, onVectors, Floating, {GLSLstd450Normalize}},
    {"reflect", 2, 2, matchVectors, onVectors, Floating, {GLSLstd450Reflect}},
    {"faceforward", 3, 3, matchVectors, onVectors, Floating, {GLSLstd450FaceForward}},
    {"dot", 2, 2, matchMeasure, dot, Number},
    {"dot2add", 3, 3, matchDotAndAdd, dotAndAdd},
    {"cross", 2, 2, matchCross, onVectors, Floating, {GLSLstd450Cross}},
    {"refract", 3, 3, matchRefract, onVectors, Float, {GLSLstd450Refract}},
    {"transpose", 1, 1, matchTranspose, transpose},
    {"determinant", 1, 1, matchDeterminant, determinant, Floating, {GLSLstd450Determinant}},
    {"mul", 2, 2, matchMul, mul, Number},
    {"dst", 2, 2, matchDistanceVector, distanceVector, Number},
    {"lit", 3, 3, matchLighting, lighting},
});

}  // namespace

Family geometryIntrinsics() {
    return kGeometryIntrinsics;
}

}  // namespace spvmix::frontend::intrinsics
