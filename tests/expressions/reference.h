// HLSL's arithmetic in plain C++, sharing nothing with the compiler. Floats are kept to small multiples of 1/256, on
// which every device is exact; an operation that would leave them, or that is undefined, gives nothing.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace reference {

/// In the order of promotion.
enum class Scalar : uint8_t { Bool, Int, Uint, Float };

using Lane = std::optional<double>;

inline Lane exactFloat(double value) {
    return std::abs(value) <= 4096 && value * 256 == std::floor(value * 256) ? Lane(value) : std::nullopt;
}

inline double wrapped(Scalar type, int64_t value) {
    return type == Scalar::Int ? double(int32_t(value)) : double(uint32_t(value));
}

inline Lane convert(double value, Scalar from, Scalar to) {
    if (to == Scalar::Bool) return value != 0;
    if (to == Scalar::Float) return exactFloat(value);
    if (from == Scalar::Float && to == Scalar::Uint && value < 0) return std::nullopt;
    return wrapped(to, int64_t(value));
}

inline Lane floatArithmetic(std::string_view op, double a, double b) {
    if (op == "+") return exactFloat(a + b);
    if (op == "-") return exactFloat(a - b);
    if (op == "*") return exactFloat(a * b);
    // A device may multiply by the reciprocal, which is exact only for a power of two.
    int exponent = 0;
    if (std::abs(std::frexp(b, &exponent)) != 0.5) return std::nullopt;
    return exactFloat(op == "/" ? a / b : std::fmod(a, b));
}

inline Lane integerArithmetic(std::string_view op, Scalar type, int64_t a, int64_t b) {
    if (op == "+") return wrapped(type, a + b);
    if (op == "-") return wrapped(type, a - b);
    if (op == "*") return wrapped(type, int64_t(uint64_t(a) * uint64_t(b)));
    if (op == "&") return wrapped(type, a & b);
    if (op == "|") return wrapped(type, a | b);
    if (op == "^") return wrapped(type, a ^ b);
    if (op == "<<") return wrapped(type, int64_t(uint64_t(a) << (b & 31)));
    if (op == ">>") return wrapped(type, a >> (b & 31));
    if (b == 0 || (a == INT32_MIN && b == -1)) return std::nullopt;
    return wrapped(type, op == "/" ? a / b : a % b);
}

/// An operator, `min` or `max`, on operands that have been converted to `type`.
inline Lane binary(std::string_view op, Scalar type, double a, double b) {
    if (op == "<") return a < b;
    if (op == "<=") return a <= b;
    if (op == ">") return a > b;
    if (op == ">=") return a >= b;
    if (op == "==") return a == b;
    if (op == "!=") return a != b;
    if (op == "&&") return a != 0 && b != 0;
    if (op == "||") return a != 0 || b != 0;
    if (op == "min") return std::min(a, b);
    if (op == "max") return std::max(a, b);
    return type == Scalar::Float ? floatArithmetic(op, a, b) : integerArithmetic(op, type, int64_t(a), int64_t(b));
}

/// An operator or an intrinsic, on an operand that has been converted to `type`.
inline Lane unary(std::string_view op, Scalar type, double a) {
    if (op == "!") return a == 0;
    if (op == "~") return wrapped(type, ~int64_t(a));
    if (op == "sign") return a > 0 ? 1 : a < 0 ? -1 : 0;
    if (op == "floor") return std::floor(a);
    if (op == "ceil") return std::ceil(a);
    if (op == "trunc") return std::trunc(a);
    if (op == "round") return std::nearbyint(a);
    if (op == "frac") return a - std::floor(a);
    if (op == "saturate") return std::clamp(a, 0.0, 1.0);
    double result = op == "-" ? -a : std::abs(a);
    return type == Scalar::Float ? result : wrapped(type, int64_t(result));
}

}  // namespace reference
