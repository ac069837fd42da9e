// Finds intrinsics by name.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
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
    {"printf", "a shader has no output for text"},
    {"errorf", "a shader has no output for text"},
});

const std::vector<const Intrinsic*>& sortedIntrinsics() {
    static const std::vector<const Intrinsic*> sorted = [] {
        std::vector<const Intrinsic*> all;
        for (const Family family :
             {mathIntrinsics(), geometryIntrinsics(), bitIntrinsics(), packingIntrinsics(), synchronisingIntrinsics(),
              waveIntrinsics(), partitionIntrinsics(), residencyIntrinsics(), interpolationIntrinsics(),
              tessellationIntrinsics(), addressIntrinsics(), rayIntrinsics(), meshIntrinsics()}) {
            for (const Intrinsic& intrinsic : family) all.push_back(&intrinsic);
        }
        std::sort(all.begin(), all.end(), [](const Intrinsic* a, const Intrinsic* b) { return a->name < b->name; });
        return all;
    }();
    return sorted;
}

std::array<Family, 2> methodsOf(const Argument& object) {
    if (object.outputStream != Primitive::None) return {outputStreamMethods()};
    if (object.type.is(TypeKind::RayQuery)) return {rayQueryMethods()};
    if (!object.type.is(TypeKind::Resource)) return {};
    const ir::ResourceTraits& traits = object.type.traits();
    if (traits.kind == ResourceKind::Sampler || traits.kind == ResourceKind::AccelerationStructure) return {};
    if (traits.kind == ResourceKind::StorageBuffer) return {bufferMethods(traits)};
    if (traits.kind == ResourceKind::InputAttachment) return {attachmentMethods()};
    const bool canBeSampled = traits.kind == ResourceKind::Texture && !traits.isMultisampled;
    return {canBeSampled ? samplingMethods() : Family(), imageMethods()};
}

RValue eachComponent(Invocation& call, RValue (Emitter::*emit)(uint32_t, const Type&, Operands)) {
    const uint32_t opcode = call.intrinsic.codes.of(call[0].type.scalarKind());
    // No operation, as for `abs` of a `uint`.
    if (opcode == 0) return call[0];
    return call.code.byRows(call.operands(), [&](Rows rows) {
        std::array<Operand, 3> ids;
        for (size_t i = 0; i < rows.size(); ++i) ids[i] = rows[i].id;
        return (call.code.*emit)(opcode, rows[0].type, Operands(ids.data(), rows.size()));
    });
}

}  // namespace

const Intrinsic* findIntrinsic(std::string_view name) {
    const std::vector<const Intrinsic*>& sorted = sortedIntrinsics();
    const auto found =
        std::lower_bound(sorted.begin(), sorted.end(), name,
                         [](const Intrinsic* entry, std::string_view text) { return entry->name < text; });
    return found != sorted.end() && (*found)->name == name ? *found : nullptr;
}

const Intrinsic* findMethod(const Argument& object, std::string_view name) {
    for (const Family family : methodsOf(object)) {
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

void collectMethodNames(const Argument& object, std::vector<std::string_view>& names) {
    for (const Family family : methodsOf(object)) {
        for (const Intrinsic& method : family) names.push_back(method.name);
    }
}

Signature signatureOf(const Intrinsic& intrinsic, const ArgumentFacts& object,
                      std::span<const ArgumentFacts> arguments) {
    const uint8_t least = intrinsic.minArguments;
    const uint8_t most = intrinsic.maxArguments;
    if (arguments.size() < least || arguments.size() > most) {
        return {.problem =
                    fmt::format("takes {}{} argument{}, not {}", least == most ? "" : fmt::format("{} to ", least),
                                most, most == 1 ? "" : "s", arguments.size())};
    }
    Match match(intrinsic.domain, object, arguments);
    match.signature.parameters.reserve(arguments.size());
    match.signature.result = intrinsic.match(match);
    return std::move(match.signature);
}

std::vector<RValue> Invocation::operands() const {
    std::vector<RValue> terms;
    terms.reserve(arguments.size());
    for (const Value& argument : arguments) terms.push_back(argument.term);
    return terms;
}

RValue coreOperation(Invocation& call) {
    return eachComponent(call, &Emitter::op);
}

RValue extendedOperation(Invocation& call) {
    return eachComponent(call, &Emitter::extended);
}

}  // namespace spvmix::frontend::intrinsics
