// Finding an intrinsic, and what all of them do with their arguments.
#include "frontend/lower/intrinsics.h"

#include <algorithm>

namespace spvmix::frontend::sema {
namespace {

struct Omission {
    std::string_view prefix;
    std::string_view reason;
};

constexpr auto kOmissions = std::to_array<Omission>({
    {"tex1D", "use the methods of a 'Texture1D'"},
    {"tex2D", "use the methods of a 'Texture2D'"},
    {"tex3D", "use the methods of a 'Texture3D'"},
    {"texCUBE", "use the methods of a 'TextureCube'"},
    {"GetRenderTargetSample", "Vulkan has no such query"},
    {"CheckAccessFullyMapped", "spvmix has no sparse resources"},
    {"printf", "a shader has no output for text"},
    {"errorf", "a shader has no output for text"},
});

const std::vector<const Intrinsic*>& sortedIntrinsics() {
    static const std::vector<const Intrinsic*> sorted = [] {
        std::vector<const Intrinsic*> all;
        for (const Intrinsics family :
             {mathIntrinsics(), geometryIntrinsics(), bitIntrinsics(), synchronisingIntrinsics(), waveIntrinsics(),
              interpolationIntrinsics(), tessellationIntrinsics()}) {
            for (const Intrinsic& intrinsic : family) all.push_back(&intrinsic);
        }
        std::sort(all.begin(), all.end(), [](const Intrinsic* a, const Intrinsic* b) { return a->name < b->name; });
        return all;
    }();
    return sorted;
}

std::array<Intrinsics, 2> methodsOf(const Value& object) {
    if (object.is(Category::OutputStream)) return {outputStreamMethods()};
    if (!object.is(Category::Place) || !object.type().is(TypeKind::Resource)) return {};
    const ir::ResourceTraits& traits = object.type().traits();
    if (traits.kind == ResourceKind::Sampler) return {};
    if (traits.kind == ResourceKind::StorageBuffer) return {bufferMethods(traits)};
    const bool canBeSampled = traits.kind == ResourceKind::Texture && !traits.isMultisampled;
    return {canBeSampled ? samplingMethods() : Intrinsics(), imageMethods()};
}

Scalar nearestIn(Domain domain, Scalar scalar) {
    switch (domain) {
        case Domain::Float: return Scalar::Float;
        case Domain::Floating: return ir::promoted(scalar, Scalar::Float);
        case Domain::Number: return ir::promoted(scalar, Scalar::Int);
        case Domain::Integer: return isInteger(scalar) ? scalar : Scalar::UInt;
        default: return scalar;
    }
}

std::string describeArguments(std::span<const Value> arguments) {
    std::vector<Argument> types;
    for (const Value& argument : arguments) types.push_back({argument.type(), argument.primitive});
    return describe(types);
}

}  // namespace

const Intrinsic* findIntrinsic(std::string_view name) {
    const std::vector<const Intrinsic*>& sorted = sortedIntrinsics();
    const auto found =
        std::lower_bound(sorted.begin(), sorted.end(), name,
                         [](const Intrinsic* entry, std::string_view text) { return entry->name < text; });
    return found != sorted.end() && (*found)->name == name ? *found : nullptr;
}

const Intrinsic* findMethod(const Value& object, std::string_view name) {
    for (const Intrinsics family : methodsOf(object)) {
        for (const Intrinsic& method : family) {
            if (method.name == name) return &method;
        }
    }
    return nullptr;
}

std::string_view whyUnsupported(std::string_view name) {
    for (const Omission& omission : kOmissions) {
        if (name.starts_with(omission.prefix)) return omission.reason;
    }
    return {};
}

void collectIntrinsicNames(std::vector<std::string_view>& names) {
    for (const Intrinsic* intrinsic : sortedIntrinsics()) names.push_back(intrinsic->name);
}

void collectMethodNames(const Value& object, std::vector<std::string_view>& names) {
    for (const Intrinsics family : methodsOf(object)) {
        for (const Intrinsic& method : family) names.push_back(method.name);
    }
}

RValue callIntrinsic(Lowerer& lowerer, const Intrinsic& intrinsic, const Value& object,
                     std::span<const Value> arguments, Location location) {
    Invocation call{lowerer, lowerer.code(), intrinsic, object, arguments, location};
    if (arguments.size() < intrinsic.fewest || arguments.size() > intrinsic.most) {
        const std::string range = intrinsic.fewest == intrinsic.most ? "" : fmt::format("{} to ", intrinsic.fewest);
        return call.reject(fmt::format("takes {}{} argument{}, not {}", range, intrinsic.most,
                                       intrinsic.most == 1 ? "" : "s", arguments.size()));
    }
    call.code.setLocation(location);
    call.code.setSpelling(intrinsic.name);
    RValue result = intrinsic.lower(call);
    call.code.setSpelling({});
    return result;
}

RValue Invocation::reject(std::string_view problem, codes::Code errorCode) const {
    return lowerer.fail(errorCode, location, fmt::format("'{}' {}", intrinsic.name, problem));
}

RValue Invocation::argument(size_t index, const Type& type) const {
    const RValue value = lowerer.load(arguments[index]);
    if (!value) return {};
    if (conversionCost(value.type, type)) return code.convert(value, type);
    return lowerer.fail(codes::kWrongArguments, arguments[index].location,
                        fmt::format("argument {} of '{}' must be a '{}', not '{}'", index + 1, intrinsic.name,
                                    type.text(), value.type.text()));
}

RValue Invocation::numeric(size_t index) const {
    const Type& type = arguments[index].type();
    if (!type.isNumeric()) return reject(fmt::format("cannot take the arguments {}", describeArguments(arguments)));
    return argument(index, type.withScalar(nearestIn(intrinsic.domain, type.scalarKind())));
}

std::vector<RValue> Invocation::unified(size_t count) const {
    std::optional<Type> type = boolType();
    for (size_t i = 0; type && i < count; ++i) type = commonType(*type, arguments[i].type());
    if (!type) {
        reject(fmt::format("cannot take the arguments {}", describeArguments(arguments)));
        return {};
    }
    const Type common = type->withScalar(nearestIn(intrinsic.domain, type->scalarKind()));
    std::vector<RValue> terms;
    terms.reserve(count);
    for (size_t i = 0; i < count; ++i) {
        terms.push_back(argument(i, common));
        if (!terms.back()) return {};
    }
    return terms;
}

bool Invocation::output(size_t index, const RValue& value) const {
    return lowerer.checkWritable(arguments[index]) && lowerer.store(arguments[index], value);
}

namespace {

RValue eachComponent(Invocation& call, RValue (Emitter::*emit)(uint32_t, const Type&, Operands)) {
    const std::vector<RValue> operands = call.unified(call.arguments.size());
    if (operands.empty()) return {};
    const uint32_t opcode = call.intrinsic.codes.of(operands[0].type.scalarKind());
    // No operation, as for `abs` of a `uint`.
    if (opcode == 0) return operands[0];
    return call.code.byRows(operands, [&](std::span<const RValue> rows) {
        std::array<Operand, 3> ids;
        for (size_t i = 0; i < rows.size(); ++i) ids[i] = rows[i].id;
        return (call.code.*emit)(opcode, rows[0].type, Operands(ids.data(), rows.size()));
    });
}

}  // namespace

RValue coreOperation(Invocation& call) {
    return eachComponent(call, &Emitter::op);
}

RValue extendedOperation(Invocation& call) {
    return eachComponent(call, &Emitter::extended);
}

}  // namespace spvmix::frontend::sema
