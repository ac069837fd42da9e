// Folds the instructions of GLSL.std.450.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "ir/tac/fold.h"
#include "ir/types/half.h"

namespace spvmix::ir::tac {
namespace {

/// Rounds halves to even, whatever rounding mode the host has set.
double roundedToEven(double x) {
    return std::isfinite(x) ? std::copysign(x - std::remainder(x, 1.0), x) : x;
}

uint32_t highestBit(uint32_t bits) {
    return 31 - std::countl_zero(bits);
}

/// The result may have bits above those of its type.
std::optional<uint64_t> integerResult(uint32_t code, Scalar scalar, uint64_t a, uint64_t b, uint64_t c) {
    const auto asSigned = [&](uint64_t bits) { return signExtended(scalar, bits); };
    switch (code) {
        case GLSLstd450SAbs: return asSigned(a) < 0 ? 0 - a : a;
        case GLSLstd450SSign: return std::clamp<int64_t>(asSigned(a), -1, 1);
        case GLSLstd450UMin: return std::min(a, b);
        case GLSLstd450UMax: return std::max(a, b);
        case GLSLstd450UClamp: return std::min(std::max(a, b), c);
        case GLSLstd450SMin: return std::min(asSigned(a), asSigned(b));
        case GLSLstd450SMax: return std::max(asSigned(a), asSigned(b));
        case GLSLstd450SClamp: return std::min(std::max(asSigned(a), asSigned(b)), asSigned(c));
        case GLSLstd450FindILsb: return a == 0 ? UINT32_MAX : std::countr_zero(a);
        case GLSLstd450FindUMsb: return highestBit(static_cast<uint32_t>(a));
        case GLSLstd450FindSMsb: return highestBit(static_cast<uint32_t>(asSigned(a) < 0 ? ~a : a));
        default: return std::nullopt;
    }
}

double smoothStep(double low, double high, double x) {
    const double t = std::fmin(std::fmax((x - low) / (high - low), 0.0), 1.0);
    return t * t * (3 - 2 * t);
}

std::optional<double> realLane(uint32_t code, double a, double b, double c) {
    switch (code) {
        case GLSLstd450Round:
        case GLSLstd450RoundEven: return roundedToEven(a);
        case GLSLstd450Trunc: return std::trunc(a);
        case GLSLstd450Floor: return std::floor(a);
        case GLSLstd450Ceil: return std::ceil(a);
        case GLSLstd450Fract: return a - std::floor(a);
        case GLSLstd450FAbs: return std::fabs(a);
        case GLSLstd450FSign: return a > 0 ? 1 : (a < 0 ? -1 : 0);
        case GLSLstd450Radians: return a * (std::numbers::pi / 180);
        case GLSLstd450Degrees: return a * (180 / std::numbers::pi);
        case GLSLstd450Sin: return std::sin(a);
        case GLSLstd450Cos: return std::cos(a);
        case GLSLstd450Tan: return std::tan(a);
        case GLSLstd450Asin: return std::asin(a);
        case GLSLstd450Acos: return std::acos(a);
        case GLSLstd450Atan: return std::atan(a);
        case GLSLstd450Atan2: return std::atan2(a, b);
        case GLSLstd450Sinh: return std::sinh(a);
        case GLSLstd450Cosh: return std::cosh(a);
        case GLSLstd450Tanh: return std::tanh(a);
        case GLSLstd450Pow: return a > 0 || (a == 0 && b > 0) ? std::optional(std::pow(a, b)) : std::nullopt;
        case GLSLstd450Exp: return std::exp(a);
        case GLSLstd450Exp2: return std::exp2(a);
        case GLSLstd450Log: return std::log(a);
        case GLSLstd450Log2: return std::log2(a);
        case GLSLstd450Sqrt: return std::sqrt(a);
        case GLSLstd450InverseSqrt: return 1 / std::sqrt(a);
        case GLSLstd450FMin:
        case GLSLstd450NMin: return std::fmin(a, b);
        case GLSLstd450FMax:
        case GLSLstd450NMax: return std::fmax(a, b);
        case GLSLstd450FClamp:
        case GLSLstd450NClamp: return std::fmin(std::fmax(a, b), c);
        case GLSLstd450FMix: return a * (1 - c) + b * c;
        case GLSLstd450Step: return b < a ? 0 : 1;
        case GLSLstd450SmoothStep: return smoothStep(a, b, c);
        case GLSLstd450Fma: return std::fma(a, b, c);
        case GLSLstd450Ldexp: return std::ldexp(a, static_cast<int>(b));
        default: return std::nullopt;
    }
}

/// Computes the determinant of the square matrix that is left from `row` on, of the columns in the mask.
double determinant(const Folding& f, uint32_t row, uint32_t columns) {
    const uint32_t size = f[0].type.rows();
    if (row == size) return 1;
    double sum = 0;
    double sign = 1;
    for (uint32_t column = 0; column < size; ++column) {
        if ((columns >> column & 1) == 0) continue;
        sum += sign * f.number(0, row * size + column) * determinant(f, row + 1, columns & ~(1U << column));
        sign = -sign;
    }
    return sum;
}

double distance(const Folding& f) {
    double sum = 0;
    for (uint32_t i = 0; i < f[0].type.columns(); ++i) sum += std::pow(f.number(0, i) - f.number(1, i), 2);
    return std::sqrt(sum);
}

std::optional<double> geometricLane(const Folding& f, size_t i) {
    const auto dot = [&](size_t a, size_t b) { return f.dot(a, 0, 1, b, 0, f[a].type.columns()); };
    switch (f.code) {
        case GLSLstd450Length: return std::sqrt(dot(0, 0));
        case GLSLstd450Distance: return distance(f);
        case GLSLstd450Determinant: return determinant(f, 0, 0xF);
        case GLSLstd450Normalize: return f.number(0, i) / std::sqrt(dot(0, 0));
        case GLSLstd450Reflect: return f.number(0, i) - 2 * dot(0, 1) * f.number(1, i);
        case GLSLstd450FaceForward: return dot(1, 2) < 0 ? f.number(0, i) : -f.number(0, i);
        case GLSLstd450Cross:
            return f.number(0, (i + 1) % 3) * f.number(1, (i + 2) % 3) -
                   f.number(0, (i + 2) % 3) * f.number(1, (i + 1) % 3);
        case GLSLstd450Refract: {
            const double ratio = f.number(2, 0);
            const double k = 1 - ratio * ratio * (1 - dot(0, 1) * dot(0, 1));
            return k < 0 ? 0 : ratio * f.number(0, i) - (ratio * dot(0, 1) + std::sqrt(k)) * f.number(1, i);
        }
        default: return std::nullopt;
    }
}

/// Devices round in different ways, so only a number that a half holds exactly is folded.
std::optional<uint32_t> toHalf(double number) {
    const uint16_t bits = floatToHalf(static_cast<float>(number));
    return std::isfinite(number) && halfToFloat(bits) == number ? std::optional<uint32_t>(bits) : std::nullopt;
}

std::optional<uint64_t> glslLane(const Folding& f, size_t i) {
    if (f.code == GLSLstd450UnpackHalf2x16)
        return f.laneOf(halfToFloat(static_cast<uint16_t>(f.bits(0, 0) >> (16 * i))));
    if (f.code == GLSLstd450PackHalf2x16) {
        const std::optional<uint32_t> low = toHalf(f.number(0, 0));
        const std::optional<uint32_t> high = toHalf(f.number(0, 1));
        return low && high ? std::optional<uint64_t>(*low | *high << 16) : std::nullopt;
    }

    const size_t second = std::min<size_t>(1, f.operands.size() - 1);
    const size_t third = f.operands.size() - 1;
    if (!ir::traitsOf(f[0].type.scalarKind()).isFloat) {
        if (f[0].type.scalarCount() != f.type.scalarCount()) return std::nullopt;
        const std::optional<uint64_t> bits =
            integerResult(f.code, f[0].type.scalarKind(), f.bits(0, i), f.bits(second, i), f.bits(third, i));
        return bits ? std::optional(*bits & laneMask(f.type.scalarKind())) : std::nullopt;
    }
    std::optional<double> result = geometricLane(f, i);
    if (!result) result = realLane(f.code, f.number(0, i), f.number(second, i), f.number(third, i));
    return result ? std::optional(f.laneOf(*result)) : std::nullopt;
}

}  // namespace

std::optional<Constant> foldGlsl(const Folding& folding) {
    if (!folding.type.isNumeric()) return std::nullopt;
    return folding.perLane([&](size_t i) { return glslLane(folding, i); });
}

}  // namespace spvmix::ir::tac
