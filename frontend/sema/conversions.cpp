#include "frontend/sema/conversions.h"

#include <algorithm>

#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {
namespace {

uint32_t elementCost(Scalar from, Scalar to) {
    if (from == to) return 0;
    if (to == Scalar::Bool || (isFloating(from) && isInteger(to))) return 7;
    if (isInteger(to)) return from == Scalar::Bool && to == Scalar::UInt ? 2 : 1;
    if (to == Scalar::Double) return from == Scalar::Float ? 1 : 3;
    return from == Scalar::Double ? 3 : 2;
}

std::optional<uint32_t> shapeCost(const Type& from, const Type& to) {
    if (from.is(TypeKind::Scalar)) return to.is(TypeKind::Scalar) ? 0 : 5;
    if (to.is(TypeKind::Scalar)) return 20;
    if (from.kind() == to.kind()) {
        if (to.rows() > from.rows() || to.columns() > from.columns()) return std::nullopt;
        const uint32_t dropped = from.rows() - to.rows() + from.columns() - to.columns();
        return dropped == 0 ? 0 : 10 + dropped;
    }
    if (from.scalarCount() == to.scalarCount()) return 4;
    const Type& matrix = from.is(TypeKind::Matrix) ? from : to;
    const bool isOneLine = matrix.rows() == 1 || matrix.columns() == 1;
    if (!isOneLine || from.scalarCount() < to.scalarCount()) return std::nullopt;
    return 14 + from.scalarCount() - to.scalarCount();
}

std::optional<uint32_t> streamsCost(ir::StreamsKind from, ir::StreamsKind to) {
    using enum ir::StreamsKind;
    if (from == Input && to == Output) return 2;
    if ((from == Input && to == Streams) || (from == Streams && to == Output)) return 1;
    return std::nullopt;
}

std::optional<uint32_t> argumentCost(const Argument& argument, const CallParameter& parameter) {
    if (parameter.isOutputStream() || argument.outputStream != Primitive::None) {
        const bool fits = parameter.isOutputStream() && argument.outputStream == parameter.declared.primitive;
        return fits ? std::optional(0U) : std::nullopt;
    }
    const Type& type = parameter.declared.type;
    if (parameter.declared.direction == Direction::In) return conversionCost(argument.type, type);
    const std::optional<uint32_t> back = conversionCost(type, argument.type);
    if (parameter.declared.direction == Direction::Out || !back) return back;
    return conversionCost(argument.type, type);
}

std::optional<uint32_t> callCost(const Callable& callable, std::span<const Argument> arguments) {
    const auto parameters = std::span(callable.parameters).subspan(callable.takesThis() ? 1 : 0);
    if (arguments.size() > parameters.size()) return std::nullopt;
    uint32_t total = 0;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const CallParameter& parameter = parameters[i];
        if (i >= arguments.size() && !parameter.defaultValue) return std::nullopt;
        const std::optional<uint32_t> cost = i < arguments.size() ? argumentCost(arguments[i], parameter) : 1;
        if (!cost) return std::nullopt;
        total += *cost;
    }
    return total;
}

std::string describe(const Argument& argument) {
    switch (argument.outputStream) {
        case Primitive::None: return argument.type.text();
        case Primitive::Points: return "PointStream";
        case Primitive::Lines: return "LineStream";
        default: return "TriangleStream";
    }
}

}  // namespace

bool holdsResources(const Type& type) {
    if (!type.is(TypeKind::Struct)) return false;
    return std::any_of(type.fields().begin(), type.fields().end(), [](const ir::Field& field) {
        return innermost(field.type).is(TypeKind::Resource) || holdsResources(field.type);
    });
}

bool isData(const Type& type) {
    const Type element = innermost(type);
    return element.isNumeric() || (element.is(TypeKind::Struct) && !holdsResources(element));
}

std::optional<uint32_t> conversionCost(const Type& from, const Type& to) {
    if (from.isNumeric() && to.isNumeric()) {
        const std::optional<uint32_t> shape = shapeCost(from, to);
        return shape ? std::optional(*shape + elementCost(from.scalarKind(), to.scalarKind())) : std::nullopt;
    }
    if (from.kind() != to.kind() || from.is(TypeKind::Void)) return std::nullopt;
    if (from == to) return 0;
    if (from.is(TypeKind::Streams)) return streamsCost(from.streamsKind(), to.streamsKind());
    // Textures that differ only in how many components they return are the same descriptor.
    const bool isTexture = from.is(TypeKind::Resource) && !isStorageBuffer(from) && from.element().isNumeric();
    return isTexture && from.spirvHash() == to.spirvHash() ? std::optional(1U) : std::nullopt;
}

std::optional<Type> commonType(const Type& a, const Type& b) {
    if (!a.isNumeric() || !b.isNumeric()) return std::nullopt;
    const Scalar scalar = ir::promoted(a.scalarKind(), b.scalarKind());
    if (a.is(TypeKind::Scalar)) return b.withScalar(scalar);
    if (b.is(TypeKind::Scalar)) return a.withScalar(scalar);
    if (a.kind() != b.kind()) {
        if (shapeCost(b, a)) return a.withScalar(scalar);
        return shapeCost(a, b) ? std::optional(b.withScalar(scalar)) : std::nullopt;
    }
    const uint32_t columns = std::min(a.columns(), b.columns());
    if (a.is(TypeKind::Vector)) return Type::vector(scalar, columns);
    return matrixType(scalar, std::min(a.rows(), b.rows()), columns);
}

bool haveSameParameters(const Callable& a, const Callable& b) {
    const auto isSame = [](const CallParameter& x, const CallParameter& y) {
        return x.declared.type == y.declared.type && x.declared.direction == y.declared.direction &&
               (!x.isOutputStream() || x.declared.primitive == y.declared.primitive);
    };
    return std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), isSame);
}

Overload chooseOverload(std::span<const LookupResult> candidates, std::span<const Argument> arguments) {
    Overload overload;
    uint32_t lowest = UINT32_MAX;
    for (const LookupResult& candidate : candidates) {
        const Callable& callable = candidate.callable();
        if (overload.best && haveSameParameters(callable, overload.best.callable())) continue;
        const std::optional<uint32_t> cost = callCost(callable, arguments);
        if (!cost || *cost > lowest) continue;
        if (*cost < lowest) {
            overload = {.best = candidate};
            lowest = *cost;
        } else if (candidate.isFileLevel() == overload.best.isFileLevel()) {
            overload.rival = candidate;
        }
    }
    return overload;
}

std::string describe(const Callable& callable) {
    std::string list;
    for (const CallParameter& parameter : callable.parameters) {
        if (parameter.node == nullptr) continue;
        const ir::Parameter& declared = parameter.declared;
        if (!list.empty()) list += ", ";
        if (declared.direction != Direction::In) list += declared.direction == Direction::Out ? "out " : "inout ";
        list += describe(Argument{declared.type, parameter.isOutputStream() ? declared.primitive : Primitive::None});
    }
    return fmt::format("{} {}({})", callable.result.text(), callable.name, list);
}

std::string describe(std::span<const Argument> arguments) {
    std::string list;
    for (const Argument& argument : arguments) list += (list.empty() ? "" : ", ") + describe(argument);
    return fmt::format("({})", list);
}

}  // namespace spvmix::frontend::sema
