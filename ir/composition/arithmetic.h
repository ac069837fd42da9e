// HLSL's operators on the constants of a generic argument. The results match those of the same text in source, which
// tests/library/generic_arguments_test.cpp checks. This copy exists because a game links without the compiler.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ir/types/constant.h"

namespace spvmix::ir {

struct ArgumentValue {
    Scalar scalar = Scalar::Int;
    /// A number as it is written keeps all its digits, until an operator or a conversion rounds it to `scalar`.
    std::vector<double> numbers;
    bool isLiteral = false;  // A number without a suffix. Arithmetic on floating literals is done in doubles.
};

/// Converts each number as a cast does.
ArgumentValue convertArgument(const ArgumentValue& value, Scalar to);

/// These return nothing if the operator is not defined for the operands, or its result is undefined or not finite.
std::optional<ArgumentValue> applyUnary(char operation, const ArgumentValue& operand);
std::optional<ArgumentValue> applyBinary(std::string_view operation, const ArgumentValue& left,
                                         const ArgumentValue& right);
std::optional<ArgumentValue> applyConditional(const ArgumentValue& condition, const ArgumentValue& whenTrue,
                                              const ArgumentValue& whenFalse);

}  // namespace spvmix::ir
