#include "ir/composition/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace spvmix::ir {
namespace {

bool holdsFloats(Scalar scalar) {
    return traitsOf(scalar).isFloat;
}

/// The low 32 bits of an integer, as a number of type `scalar`.
double wrapped(uint64_t bits, Scalar scalar) {
    return laneToNumber(scalar, bits & UINT32_MAX);
}

uint64_t bitsOfInteger(double number) {
    return static_cast<uint64_t>(static_cast<int64_t>(std::fmod(number, 0x1p32)));
}

/// A scalar stands for every component.
double componentOf(const ArgumentValue& value, size_t index) {
    return value.numbers[value.numbers.size() == 1 ? 0 : index];
}

/// The number of components of a result, or 0 if the operands differ in size.
size_t commonSize(size_t a, size_t b) {
    return a == 1 ? b : (b == 1 || a == b ? a : 0);
}

std::optional<bool> comparison(std::string_view operation, double a, double b) {
    if (operation == "<") return a < b;
    if (operation == "<=") return a <= b;
    if (operation == ">") return a > b;
    if (operation == ">=") return a >= b;
    if (operation == "==") return a == b;
    if (operation == "!=") return a != b;
    if (operation == "&&") return a != 0 && b != 0;
    if (operation == "||") return a != 0 || b != 0;
    return std::nullopt;
}

std::optional<double> onFloats(char operation, double a, double b) {
    switch (operation) {
        case '+': return a + b;
        case '-': return a - b;
        case '*': return a * b;
        case '/': return a / b;
        case '%': return std::fmod(a, b);
        default: return std::nullopt;
    }
}

std::optional<double> onIntegers(char operation, double left, double right, Scalar scalar) {
    const uint64_t a = bitsOfInteger(left);
    const uint64_t b = bitsOfInteger(right);
    const bool isQuotientDefined = right != 0 && (left != INT32_MIN || right != -1);
    switch (operation) {
        case '+': return wrapped(a + b, scalar);
        case '-': return wrapped(a - b, scalar);
        case '*': return wrapped(a * b, scalar);
        case '/': return isQuotientDefined ? std::optional(std::trunc(left / right)) : std::nullopt;
        case '%': return isQuotientDefined ? std::optional(std::fmod(left, right)) : std::nullopt;
        case '&': return wrapped(a & b, scalar);
        case '|': return wrapped(a | b, scalar);
        case '^': return wrapped(a ^ b, scalar);
        case '<': return wrapped(a << (b & 31), scalar);
        default: return wrapped(static_cast<uint64_t>(static_cast<int64_t>(a) >> (b & 31)), scalar);
    }
}

}  // namespace

ArgumentValue convertArgument(const ArgumentValue& value, Scalar to) {
    const bool keepsBits = !holdsFloats(value.scalar) && (to == Scalar::Int || to == Scalar::UInt);
    const bool isRoundedFirst = value.scalar == Scalar::Float && !value.isLiteral;
    ArgumentValue result{to, value.numbers};
    for (double& number : result.numbers) {
        if (isRoundedFirst) number = static_cast<float>(number);
        number = keepsBits ? wrapped(bitsOfInteger(number), to) : laneToNumber(to, numberToLane(to, number));
    }
    return result;
}

std::optional<ArgumentValue> applyUnary(char operation, const ArgumentValue& operand) {
    if (operation == '!') return applyBinary("==", operand, {Scalar::Bool, {0}});
    if (operation == '~') return applyBinary("^", operand, {Scalar::Int, {-1}});
    ArgumentValue result = operand;
    result.scalar = promoted(operand.scalar, Scalar::Int);
    if (operation == '+') return result;
    for (double& number : result.numbers) number = -number;
    // `-2147483648` is an int, although its digits alone are not.
    if (operand.isLiteral && result.scalar == Scalar::UInt) result.scalar = Scalar::Int;
    return operand.isLiteral || holdsFloats(result.scalar) ? result : convertArgument(result, result.scalar);
}

std::optional<ArgumentValue> applyBinary(std::string_view operation, const ArgumentValue& left,
                                         const ArgumentValue& right) {
    const size_t size = commonSize(left.numbers.size(), right.numbers.size());
    const bool isShift = operation == "<<" || operation == ">>";
    const bool isBitwise = operation == "&" || operation == "|" || operation == "^";
    const bool isComparison = comparison(operation, 0, 0).has_value();
    Scalar scalar = promoted(left.scalar, right.scalar);
    if (size == 0 || (isShift && holdsFloats(scalar))) return std::nullopt;
    if (!isBitwise) scalar = promoted(isShift ? left.scalar : scalar, Scalar::Int);
    const bool isExact =
        left.isLiteral && right.isLiteral && scalar == Scalar::Float && !isComparison && operation != "%";
    const ArgumentValue a = isExact ? left : convertArgument(left, scalar);
    const ArgumentValue b = isExact ? right : convertArgument(right, scalar);

    ArgumentValue result{isComparison ? Scalar::Bool : scalar, std::vector<double>(size), isExact};
    for (size_t i = 0; i < size; ++i) {
        const double x = componentOf(a, i);
        const double y = componentOf(b, i);
        std::optional<double> number = comparison(operation, x, y);
        if (!number)
            number = holdsFloats(scalar) ? onFloats(operation[0], x, y) : onIntegers(operation[0], x, y, scalar);
        if (!number || !std::isfinite(*number)) return std::nullopt;
        result.numbers[i] = *number;
    }
    return result;
}

std::optional<ArgumentValue> applyConditional(const ArgumentValue& condition, const ArgumentValue& whenTrue,
                                              const ArgumentValue& whenFalse) {
    const size_t size =
        commonSize(condition.numbers.size(), commonSize(whenTrue.numbers.size(), whenFalse.numbers.size()));
    if (size == 0) return std::nullopt;
    ArgumentValue result{promoted(whenTrue.scalar, whenFalse.scalar), std::vector<double>(size)};
    const ArgumentValue first = convertArgument(whenTrue, result.scalar);
    const ArgumentValue second = convertArgument(whenFalse, result.scalar);
    for (size_t i = 0; i < size; ++i)
        result.numbers[i] = componentOf(componentOf(condition, i) != 0 ? first : second, i);
    return result;
}

}  // namespace spvmix::ir
