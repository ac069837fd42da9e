#include "frontend/intrinsics/match.h"

#include <fmt/format.h>

namespace spvmix::frontend::intrinsics {
namespace {

Scalar nearestIn(Domain domain, Scalar scalar) {
    switch (domain) {
        case Domain::Float32: return Scalar::Float;
        case Domain::Float: return scalar == Scalar::Half ? scalar : Scalar::Float;
        case Domain::Floating: return isFloating(scalar) ? scalar : Scalar::Float;
        case Domain::Number: return ir::asNumber(scalar);
        case Domain::Integer: return isInteger(scalar) ? scalar : Scalar::UInt;
        default: return scalar;
    }
}

}  // namespace

Type Match::take(const Type& type, Passing passing) {
    signature.parameters.push_back({type, passing});
    return type;
}

Type Match::takeEach(size_t count, const Type& type) {
    for (size_t i = 0; i < count; ++i) take(type);
    return type;
}

Type Match::typeAmong(size_t position, size_t count) const {
    const std::span<const ArgumentFacts> group = arguments.subspan(signature.parameters.size(), count);
    if (!group[position].isUntyped) return group[position].type;
    Scalar typed = Scalar::Bool;
    for (const ArgumentFacts& other : group) {
        if (!other.isUntyped && other.type.isNumeric()) typed = ir::promoted(typed, other.type.scalarKind());
    }
    return literalBeside(group[position].type, Type::scalar(typed));
}

Type Match::numericType(size_t count) {
    std::optional<Type> type = boolType();
    for (size_t i = 0; type && i < count; ++i) {
        type = commonType(*type, typeAmong(i, count));
    }
    if (type) return type->withScalar(nearestIn(domain_, type->scalarKind()));
    const std::vector<Argument> given(arguments.begin(), arguments.end());
    reject(fmt::format("cannot take the arguments {}", describe(given)));
    return floatType();
}

void Match::reject(std::string problem, Signature::Fault fault) {
    if (!signature.problem.empty()) return;
    signature.problem = std::move(problem);
    signature.fault = fault;
}

}  // namespace spvmix::frontend::intrinsics
