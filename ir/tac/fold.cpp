// Folds SPIR-V's core operations.
#include "ir/tac/fold.h"

#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace spvmix::ir::tac {
namespace {

/// Zeros are free, so a short source can name a huge constant. This keeps such a one from being spelt out.
constexpr uint64_t kMaxLanes = 1 << 20;

uint32_t reversed(uint32_t bits) {
    uint32_t result = 0;
    for (int i = 0; i < 32; ++i) result |= (bits >> i & 1) << (31 - i);
    return result;
}

/// The result may have bits above those of its type.
std::optional<uint64_t> integerLane(uint32_t opcode, Scalar scalar, uint64_t a, uint64_t b) {
    const uint32_t width = 8 * ir::traitsOf(scalar).bytes;
    const int64_t signedA = signExtended(scalar, a);
    const int64_t signedB = signExtended(scalar, b);
    const bool dividesSigned = b != 0 && (a != uint64_t{1} << (width - 1) || signedB != -1);
    const auto onlyIf = [](bool isDefined, auto evaluate) {
        return isDefined ? std::optional<uint64_t>(evaluate()) : std::nullopt;
    };
    switch (opcode) {
        case spv::OpUConvert: return a;
        case spv::OpSConvert: return signedA;
        case spv::OpSNegate: return 0 - a;
        case spv::OpIAdd: return a + b;
        case spv::OpISub: return a - b;
        case spv::OpIMul: return a * b;
        case spv::OpUDiv: return onlyIf(b != 0, [&] { return a / b; });
        case spv::OpUMod: return onlyIf(b != 0, [&] { return a % b; });
        case spv::OpSDiv: return onlyIf(dividesSigned, [&] { return signedA / signedB; });
        case spv::OpSRem: return onlyIf(dividesSigned, [&] { return signedA % signedB; });
        case spv::OpShiftLeftLogical: return onlyIf(b < width, [&] { return a << b; });
        case spv::OpShiftRightLogical: return onlyIf(b < width, [&] { return a >> b; });
        case spv::OpShiftRightArithmetic: return onlyIf(b < width, [&] { return signedA >> b; });
        case spv::OpNot: return ~a;
        case spv::OpBitCount: return std::popcount(a);
        case spv::OpBitReverse: return reversed(static_cast<uint32_t>(a));
        case spv::OpBitwiseAnd:
        case spv::OpLogicalAnd: return a & b;
        case spv::OpBitwiseOr:
        case spv::OpLogicalOr: return a | b;
        case spv::OpBitwiseXor: return a ^ b;
        case spv::OpLogicalNot: return a == 0;
        case spv::OpIEqual:
        case spv::OpLogicalEqual: return a == b;
        case spv::OpINotEqual:
        case spv::OpLogicalNotEqual: return a != b;
        case spv::OpULessThan: return a < b;
        case spv::OpULessThanEqual: return a <= b;
        case spv::OpUGreaterThan: return a > b;
        case spv::OpUGreaterThanEqual: return a >= b;
        case spv::OpSLessThan: return signedA < signedB;
        case spv::OpSLessThanEqual: return signedA <= signedB;
        case spv::OpSGreaterThan: return signedA > signedB;
        case spv::OpSGreaterThanEqual: return signedA >= signedB;
        default: return std::nullopt;
    }
}

std::optional<double> realLane(uint32_t opcode, double a, double b) {
    switch (opcode) {
        case spv::OpFNegate: return -a;
        case spv::OpFAdd: return a + b;
        case spv::OpFSub: return a - b;
        case spv::OpFMul:
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar: return a * b;
        case spv::OpFDiv: return a / b;
        case spv::OpFRem: return std::fmod(a, b);
        case spv::OpFConvert: return a;
        case spv::OpIsNan: return std::isnan(a);
        case spv::OpIsInf: return std::isinf(a);
        case spv::OpFOrdEqual: return a == b;
        case spv::OpFOrdNotEqual: return a < b || a > b;
        case spv::OpFUnordNotEqual: return a != b;
        case spv::OpFOrdLessThan: return a < b;
        case spv::OpFOrdLessThanEqual: return a <= b;
        case spv::OpFOrdGreaterThan: return a > b;
        case spv::OpFOrdGreaterThanEqual: return a >= b;
        default: return std::nullopt;
    }
}

std::optional<uint64_t> componentLane(const Folding& f, size_t i) {
    const size_t last = f.operands.size() - 1;
    const Scalar from = f[0].type.scalarKind();
    const Scalar to = f.type.scalarKind();
    switch (f.code) {
        case spv::OpConvertSToF:
        case spv::OpConvertUToF:
        case spv::OpConvertFToS:
        case spv::OpConvertFToU: return convertLane(from, to, f.bits(0, i));
        default: break;
    }
    if (!ir::traitsOf(from).isFloat) {
        const std::optional<uint64_t> bits = integerLane(f.code, from, f.bits(0, i), f.bits(last, i));
        return bits ? std::optional(*bits & laneMask(to)) : std::nullopt;
    }
    const std::optional<double> result = realLane(f.code, f.number(0, i), f.number(last, i));
    return result ? std::optional(f.laneOf(*result)) : std::nullopt;
}

uint64_t bitcastLane(const Folding& f, size_t i) {
    const size_t fromBytes = ir::traitsOf(f[0].type.scalarKind()).bytes;
    const size_t toBytes = ir::traitsOf(f.type.scalarKind()).bytes;
    uint64_t lane = 0;
    for (size_t byte = 0; byte < toBytes; ++byte) {
        const size_t source = i * toBytes + byte;
        lane |= (f[0].lane(source / fromBytes) >> (source % fromBytes * 8) & 0xFF) << (byte * 8);
    }
    return lane;
}

/// Lanes run along SPIR-V's columns, which are `Type`'s rows.
double productLane(const Folding& f, size_t i) {
    const Type& left = f[0].type;
    switch (f.code) {
        case spv::OpDot: return f.dot(0, 0, 1, 1, 0, left.columns());
        case spv::OpVectorTimesMatrix: return f.dot(0, 0, 1, 1, i * left.columns(), left.columns());
        default: return f.dot(0, i % left.columns(), left.columns(), 1, i / left.columns() * left.rows(), left.rows());
    }
}

/// Finds where the part at a path of indices starts among the lanes of `type`.
std::optional<uint64_t> firstLaneOf(Type type, std::span<const Operand> path) {
    uint64_t first = 0;
    for (const Operand step : path) {
        if (step.index >= type.count()) return std::nullopt;
        if (type.is(TypeKind::Struct)) {
            for (const Field& field : type.fields().first(step.index)) first += field.type.scalarCount();
        } else {
            first += type.element().scalarCount() * step.index;
        }
        type = type.part(step.index);
    }
    return first;
}

std::optional<Constant> foldExtract(const Folding& f) {
    const std::optional<uint64_t> first = firstLaneOf(f[0].type, f.operands.subspan(1));
    if (!first) return std::nullopt;
    return f.perLane([&](size_t i) { return f[0].lane(*first + i); });
}

std::optional<Constant> foldInsert(const Folding& f) {
    const std::optional<uint64_t> first = firstLaneOf(f.type, f.operands.subspan(2));
    if (!first) return std::nullopt;
    const uint64_t end = *first + f[0].type.scalarCount();
    return f.perLane([&](size_t i) { return i >= *first && i < end ? f[0].lane(i - *first) : f[1].lane(i); });
}

std::optional<Constant> foldConstruct(const Folding& f) {
    std::vector<uint64_t> lanes;
    lanes.reserve(f.type.scalarCount());
    for (size_t part = 0; part < f.operands.size(); ++part) {
        for (uint64_t i = 0; i < f[part].type.scalarCount(); ++i) lanes.push_back(f[part].lane(i));
    }
    if (lanes.size() != f.type.scalarCount()) return std::nullopt;
    return Constant::fromLanes(f.type, std::move(lanes));
}

std::optional<uint64_t> shuffleLane(const Folding& f, size_t i) {
    const uint32_t index = f.operands[2 + i].index;
    const uint32_t firstCount = f[0].type.count();
    if (index >= firstCount + f[1].type.count()) return std::nullopt;
    return index < firstCount ? f[0].lane(index) : f[1].lane(index - firstCount);
}

std::optional<Constant> foldCore(const Folding& f) {
    const Constant& first = f[0];
    switch (f.code) {
        case spv::OpCompositeConstruct: return foldConstruct(f);
        case spv::OpCompositeExtract: return foldExtract(f);
        case spv::OpCompositeInsert: return foldInsert(f);
        case spv::OpCopyObject:
        case spv::OpCopyLogical: return Constant{f.type, first.lanes};
        case spv::OpVectorShuffle: return f.perLane([&](size_t i) { return shuffleLane(f, i); });
        case spv::OpVectorExtractDynamic:
            if (f[1].lane(0) >= first.type.count()) return std::nullopt;
            return first.part(static_cast<uint32_t>(f[1].lane(0)));
        case spv::OpVectorInsertDynamic:
            return f.perLane([&](size_t i) { return i == f[2].lane(0) ? f[1].lane(0) : first.lane(i); });
        case spv::OpSelect: return f.perLane([&](size_t i) { return f[f.bits(0, i) != 0 ? 1 : 2].lane(i); });
        case spv::OpAny: return Constant::splat(f.type, first.lanes.empty() ? 0 : 1);
        case spv::OpAll:
            return Constant::splat(f.type,
                                   !first.lanes.empty() && std::count(first.lanes.begin(), first.lanes.end(), 0) == 0);
        case spv::OpBitcast: return f.perLane([&](size_t i) { return bitcastLane(f, i); });
        case spv::OpTranspose:
            return f.perLane(
                [&](size_t i) { return first.lane(i % f.type.columns() * f.type.rows() + i / f.type.columns()); });
        case spv::OpDot:
        case spv::OpVectorTimesMatrix:
        case spv::OpMatrixTimesVector:
        case spv::OpMatrixTimesMatrix: return f.perLane([&](size_t i) { return f.laneOf(productLane(f, i)); });
        default: break;
    }
    const bool isPerComponent = f.type.isNumeric() && first.type.scalarCount() == f.type.scalarCount() &&
                                f.operands.size() <= 2 && f.operands.back().isConstant();
    if (!isPerComponent) return std::nullopt;
    return f.perLane([&](size_t i) { return componentLane(f, i); });
}

}  // namespace

double Folding::dot(size_t a, size_t firstA, size_t stepA, size_t b, size_t firstB, size_t count) const {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) {
        const double product = rounded(number(a, firstA + i * stepA) * number(b, firstB + i));
        sum = i == 0 ? product : rounded(sum + product);
    }
    return sum;
}

std::optional<Constant> fold(const Function& function, Op op, uint32_t code, const Type& type,
                             std::span<const Operand> operands) {
    if (operands.empty() || !operands[0].isConstant() || type.is(TypeKind::Void)) return std::nullopt;
    for (const Operand operand : operands) {
        if (!operand.isConstant() && operand.kind != OperandKind::Literal) return std::nullopt;
    }
    if (type.scalarCount() > kMaxLanes) return std::nullopt;
    const Folding folding{function, code, type, operands};
    return op == Op::Glsl ? foldGlsl(folding) : foldCore(folding);
}

}  // namespace spvmix::ir::tac
