// The methods of a texture that take a sampler.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

// Beyond these many texels Direct3D has no offsets, and Vulkan's are undefined.
constexpr int32_t kMaxSampleOffset = 8;
constexpr int32_t kMaxGatherOffset = 32;

enum class Detail : uint8_t { Implicit, Bias, Explicit, Zero, Gradient };

bool takesOffset(const Type& texture) {
    return texture.traits().shape != TextureShape::Cube;
}

bool takesClamp(Detail level) {
    return level != Detail::Explicit && level != Detail::Zero;
}

/// `compares` is nothing where either kind of sampler will do.
void takeSamplerAndCoordinate(Match& match, std::optional<bool> compares, bool takesLayer = true) {
    const Type& texture = match.object.type;
    const Type sampler = match.take(match.next().type, Passing::AsIs);
    if (!sampler.is(TypeKind::Resource) || sampler.traits().kind != ResourceKind::Sampler ||
        (compares && sampler.traits().isComparison != *compares)) {
        match.reject(fmt::format("takes a '{}' first, not '{}'",
                                 compares.value_or(false) ? "SamplerComparisonState" : "SamplerState", sampler.text()));
    }
    if (compares.value_or(false) &&
        (texelScalar(texture) != Scalar::Float || texture.traits().shape == TextureShape::Volume)) {
        match.reject(fmt::format("cannot compare with a '{}'", texture.text()));
    }
    match.take(floatType(dimensionsOf(texture.traits()) + (texture.traits().isLayered && takesLayer ? 1 : 0)));
    if (compares.value_or(false)) match.take(floatType());
}

void takeOffset(Match& match, int32_t limit, bool mustBeConstant) {
    match.signature.parameters.push_back(
        {intType(dimensionsOf(match.object.type.traits())), Passing::In, limit, mustBeConstant});
}

/// SPIR-V wants the sampled image in the block that uses it.
Operand sampledImage(Invocation& call) {
    const RValue image = call.code.loadResource(call.object);
    const RValue sampler = call.code.loadResource(call.arguments[0]);
    return call.code.op(spv::OpSampledImage, Type::sampledImage(image.type), {image.id, sampler.id}).id;
}

/// SPIR-V's optional image operands, which must be added in the order of their bits.
struct ImageOperands {
    uint32_t mask = 0;
    std::vector<Operand> values;

    void add(spv::ImageOperandsMask bit, std::initializer_list<Operand> operands) {
        mask |= static_cast<uint32_t>(bit);
        values.insert(values.end(), operands);
    }

    void appendTo(std::vector<Operand>& operands) const {
        if (mask != 0) operands.push_back(Operand::literal(mask));
        operands.insert(operands.end(), values.begin(), values.end());
    }
};

Type matchSample(Match& match, Detail level, bool compares) {
    const Type& texture = match.object.type;
    takeSamplerAndCoordinate(match, compares);
    if (level == Detail::Bias || level == Detail::Explicit) match.take(floatType());
    if (level == Detail::Gradient) match.takeEach(2, floatType(dimensionsOf(texture.traits())));
    if (match.remaining() != 0 && takesOffset(texture)) takeOffset(match, kMaxSampleOffset, true);
    if (match.remaining() != 0 && takesClamp(level)) match.take(floatType());
    takeStatus(match);
    return compares ? floatType() : texture.element();
}

RValue sample(Invocation& call, Detail level, bool compares) {
    emit::PlaceEmitter& code = call.code;
    size_t next = 1;
    const auto take = [&] { return call[next++].id; };
    std::vector<Operand> operands{sampledImage(call), take()};
    if (compares) operands.push_back(take());

    ImageOperands extras;
    if (level == Detail::Bias) extras.add(spv::ImageOperandsBiasMask, {take()});
    if (level == Detail::Explicit) extras.add(spv::ImageOperandsLodMask, {take()});
    if (level == Detail::Zero) extras.add(spv::ImageOperandsLodMask, {code.zero(floatType()).id});
    if (level == Detail::Gradient) extras.add(spv::ImageOperandsGradMask, {take(), take()});
    if (next < call.arguments.size() && takesOffset(call.object.type())) {
        extras.add(spv::ImageOperandsConstOffsetMask, {take()});
    }
    if (next < call.arguments.size() && takesClamp(level)) extras.add(spv::ImageOperandsMinLodMask, {take()});
    extras.appendTo(operands);

    const bool isImplicit = level == Detail::Implicit || level == Detail::Bias;
    if (compares) {
        return code.imageRead(isImplicit ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleDrefExplicitLod,
                              floatType(), operands, call.optional(next));
    }
    const RValue texel =
        code.imageRead(isImplicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod,
                       Type::vector(texelScalar(call.object.type()), 4), operands, call.optional(next));
    return code.convert(texel, call.result);
}

/// How many of the arguments after the coordinate and any compared value are offsets.
size_t countGatherOffsets(const Type& texture, size_t remaining) {
    return !takesOffset(texture) || remaining == 0 ? 0 : (remaining >= 4 ? 4 : 1);
}

Type matchGather(Match& match, uint32_t component, bool compares) {
    const Type& texture = match.object.type;
    takeSamplerAndCoordinate(match, compares);
    if (texture.traits().shape != TextureShape::Plane && texture.traits().shape != TextureShape::Cube) {
        match.reject(fmt::format("needs a 2D or cube texture, not '{}'", texture.text()));
    }
    if (compares && component != 0) {
        match.reject("is not supported: Vulkan compares only red", Signature::Fault::Unsupported);
    }
    const size_t offsetCount = countGatherOffsets(texture, match.remaining());
    if (offsetCount == 4 && match.remaining() > 4) {
        match.reject("cannot report a status with four offsets", Signature::Fault::Unsupported);
    }
    for (size_t i = 0; i < offsetCount; ++i) takeOffset(match, kMaxGatherOffset, false);
    takeStatus(match);
    return Type::vector(texture.element().scalarKind(), 4).withPrecision(texture.element().precision());
}

RValue gather(Invocation& call, uint32_t component, bool compares) {
    emit::PlaceEmitter& code = call.code;
    const Operand selector = compares ? call[2].id : code.integer(component);
    const size_t first = compares ? 3 : 2;
    const std::span<const Value> offsets =
        call.arguments.subspan(first, countGatherOffsets(call.object.type(), call.arguments.size() - first));
    const Operand image = sampledImage(call);
    const Type type = Type::vector(texelScalar(call.object.type()), 4);
    std::vector<RValue> results;
    for (uint32_t i = 0; i < std::max<size_t>(offsets.size(), 1); ++i) {
        std::vector<Operand> operands{image, call[1].id, selector};
        if (!offsets.empty()) {
            const Operand offset = offsets[i].term.id;
            const auto bit = offset.isConstant() ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask;
            operands.insert(operands.end(), {Operand::literal(bit), offset});
        }
        const RValue four = code.imageRead(compares ? spv::OpImageDrefGather : spv::OpImageGather, type, operands,
                                           call.optional(first + offsets.size()));
        // With four offsets, each component comes from a gather of its own.
        results.push_back(offsets.size() == 4 ? code.part(four, i) : four);
    }
    return code.convert(code.construct(type, results), call.result);
}

Type matchLevelOfDetail(Match& match) {
    takeSamplerAndCoordinate(match, std::nullopt, false);
    return floatType();
}

template <uint32_t component>
RValue levelOfDetail(Invocation& call) {
    return call.code.part(call.code.op(spv::OpImageQueryLod, floatType(2), {sampledImage(call), call[1].id}),
                          component);
}

template <Detail level, bool compares>
constexpr Intrinsic sampler(std::string_view name) {
    const uint8_t least =
        2 + (compares ? 1 : 0) +
        (level == Detail::Gradient ? 2 : (level == Detail::Bias || level == Detail::Explicit ? 1 : 0));
    return {name, least, static_cast<uint8_t>(least + 3),
            [](Match& match) { return matchSample(match, level, compares); },
            [](Invocation& call) { return sample(call, level, compares); }};
}

template <uint32_t component, bool compares>
constexpr Intrinsic gatherer(std::string_view name) {
    return {name, compares ? 3 : 2, compares ? 8 : 7,
            [](Match& match) { return matchGather(match, component, compares); },
            [](Invocation& call) { return gather(call, component, compares); }};
}

constexpr auto kSamplingMethods = std::to_array<Intrinsic>({
    sampler<Detail::Implicit, false>("Sample"),
    sampler<Detail::Explicit, false>("SampleLevel"),
    sampler<Detail::Bias, false>("SampleBias"),
    sampler<Detail::Gradient, false>("SampleGrad"),
    sampler<Detail::Implicit, true>("SampleCmp"),
    sampler<Detail::Zero, true>("SampleCmpLevelZero"),
    sampler<Detail::Explicit, true>("SampleCmpLevel"),
    sampler<Detail::Bias, true>("SampleCmpBias"),
    sampler<Detail::Gradient, true>("SampleCmpGrad"),
    gatherer<0, false>("Gather"),
    gatherer<0, false>("GatherRed"),
    gatherer<1, false>("GatherGreen"),
    gatherer<2, false>("GatherBlue"),
    gatherer<3, false>("GatherAlpha"),
    gatherer<0, true>("GatherCmp"),
    gatherer<0, true>("GatherCmpRed"),
    gatherer<1, true>("GatherCmpGreen"),
    gatherer<2, true>("GatherCmpBlue"),
    gatherer<3, true>("GatherCmpAlpha"),
    {"CalculateLevelOfDetail", 2, 2, matchLevelOfDetail, levelOfDetail<0>},
    {"CalculateLevelOfDetailUnclamped", 2, 2, matchLevelOfDetail, levelOfDetail<1>},
});

}  // namespace

Family samplingMethods() {
    return kSamplingMethods;
}

}  // namespace spvmix::frontend::intrinsics
