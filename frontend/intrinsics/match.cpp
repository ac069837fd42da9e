#include "frontend/intrinsics/match.h"

#include <fmt/format.h>

namespace spvmix::frontend::intrinsics {
namespace {

Scalar nearestIn(Domain domain, Scalar scalar) {
    switch (domain) {
        case Domain::Float: return Scalar::Float;
        case Domain::Floating: return ir::promoted(scalar, Scalar::Float);
        case Domain::Number: return ir::promoted(scalar, Scalar::Int);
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

Type Match::numericType(size_t count) {
    std::optional<Type> type = boolType();
    for (size_t i = 0; type && i < count; ++i) {
        type = commonType(*type, arguments[signature.parameters.size() + i].type);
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
