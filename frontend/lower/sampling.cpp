// The methods of a texture that take a sampler.
#include "frontend/lower/intrinsics.h"

namespace spvmix::frontend::sema {
namespace {

constexpr int32_t kSampleReach = 8;
constexpr int32_t kGatherReach = 32;

enum class Detail : uint8_t { Implicit, Bias, Explicit, Zero, Gradient };

/// Takes the arguments of one call in order, and remembers whether any was wrong.
class Sampling {
public:
    Sampling(Invocation& call, std::optional<bool> compares, bool takesLayer = true)
        : call_(call), traits_(call.object.type().traits()), dimensions_(dimensionsOf(traits_)) {
        const Value& sampler = call.arguments[0];
        if (!sampler.type().is(TypeKind::Resource) || sampler.type().traits().kind != ResourceKind::Sampler ||
            (compares && sampler.type().traits().isComparison != *compares)) {
            reject(fmt::format("takes a '{}' first, not '{}'",
                               compares.value_or(false) ? "SamplerComparisonState" : "SamplerState",
                               sampler.type().text()));
        }
        if (compares.value_or(false) &&
            (texelScalar(call.object.type()) != Scalar::Float || traits_.shape == TextureShape::Volume)) {
            reject(fmt::format("cannot compare with a '{}'", call.object.type().text()));
        }
        coordinate = take(floatType(dimensions_ + (traits_.isLayered && takesLayer ? 1 : 0)));
    }

    size_t remaining() const { return call_.arguments.size() - next_; }
    bool takesOffset() const { return traits_.shape != TextureShape::Cube; }
    Operand takeGradient() { return take(floatType(dimensions_)); }

    /// Beyond `reach` texels Direct3D has no offsets, and Vulkan's are undefined.
    Operand takeOffset(int32_t reach) {
        const Operand offset = take(intType(dimensions_));
        if (!isValid_ || !offset.isConstant()) return offset;
        for (const uint64_t bits : call_.code.constantOf(offset).lanes) {
            const auto texels = static_cast<int32_t>(bits);
            if (texels < -reach || texels >= reach)
                reject(fmt::format("takes an offset from {} to {}, not {}", -reach, reach - 1, texels));
        }
        return offset;
    }

    Operand take(const Type& type) {
        const RValue value = call_.argument(next_++, type);
        isValid_ = isValid_ && value;
        return value.id;
    }

    void reject(std::string_view problem, codes::Code code = codes::kWrongArguments) {
        if (isValid_) call_.reject(problem, code);
        isValid_ = false;
    }

    /// Nothing after an error. SPIR-V wants it in the block that uses it.
    std::optional<Operand> sampledImage() {
        if (remaining() != 0) reject("cannot report a status, as spvmix has no sparse resources", codes::kUnsupported);
        if (!isValid_) return std::nullopt;
        const RValue image = loadResource(call_.lowerer, call_.object);
        const RValue sampler = loadResource(call_.lowerer, call_.arguments[0]);
        return call_.code.op(spv::OpSampledImage, Type::sampledImage(image.type), {image.id, sampler.id}).id;
    }

    Operand coordinate;

private:
    Invocation& call_;
    const ir::ResourceTraits& traits_;
    uint32_t dimensions_;
    size_t next_ = 1;
    bool isValid_ = true;
};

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

RValue sample(Invocation& call, Detail level, bool compares) {
    Emitter& code = call.code;
    Sampling sampling(call, compares);
    std::vector<Operand> operands{{}, sampling.coordinate};
    if (compares) operands.push_back(sampling.take(floatType()));

    ImageOperands extras;
    if (level == Detail::Bias) extras.add(spv::ImageOperandsBiasMask, {sampling.take(floatType())});
    if (level == Detail::Explicit) extras.add(spv::ImageOperandsLodMask, {sampling.take(floatType())});
    if (level == Detail::Zero) extras.add(spv::ImageOperandsLodMask, {code.zero(floatType()).id});
    if (level == Detail::Gradient)
        extras.add(spv::ImageOperandsGradMask, {sampling.takeGradient(), sampling.takeGradient()});
    if (sampling.remaining() != 0 && sampling.takesOffset()) {
        const Operand offset = sampling.takeOffset(kSampleReach);
        if (!offset.isConstant()) sampling.reject("takes only a constant offset", codes::kNotConstant);
        extras.add(spv::ImageOperandsConstOffsetMask, {offset});
    }
    if (sampling.remaining() != 0 && level != Detail::Explicit && level != Detail::Zero) {
        extras.add(spv::ImageOperandsMinLodMask, {sampling.take(floatType())});
    }
    const std::optional<Operand> image = sampling.sampledImage();
    if (!image) return {};
    operands[0] = *image;
    extras.appendTo(operands);

    const bool isImplicit = level == Detail::Implicit || level == Detail::Bias;
    if (compares) {
        return code.op(isImplicit ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleDrefExplicitLod, floatType(),
                       operands);
    }
    const RValue texel = code.op(isImplicit ? spv::OpImageSampleImplicitLod : spv::OpImageSampleExplicitLod,
                                 Type::vector(texelScalar(call.object.type()), 4), operands);
    return code.convert(texel, call.object.type().element());
}

RValue gather(Invocation& call, uint32_t component, bool compares) {
    Emitter& code = call.code;
    const Type& texture = call.object.type();
    Sampling sampling(call, compares);
    if (texture.traits().shape != TextureShape::Plane && texture.traits().shape != TextureShape::Cube) {
        sampling.reject(fmt::format("needs a 2D or cube texture, not '{}'", texture.text()));
    }
    if (compares && component != 0) sampling.reject("is not supported: Vulkan compares only red", codes::kUnsupported);
    const Operand selector = compares ? sampling.take(floatType()) : code.integer(component);
    std::vector<Operand> offsets;
    const size_t offsetCount =
        !sampling.takesOffset() || sampling.remaining() == 0 ? 0 : (sampling.remaining() >= 4 ? 4 : 1);
    for (size_t i = 0; i < offsetCount; ++i) offsets.push_back(sampling.takeOffset(kGatherReach));
    const std::optional<Operand> image = sampling.sampledImage();
    if (!image) return {};

    const Type type = Type::vector(texelScalar(texture), 4);
    std::vector<RValue> results;
    for (uint32_t i = 0; i < std::max<size_t>(offsetCount, 1); ++i) {
        std::vector<Operand> operands{*image, sampling.coordinate, selector};
        if (offsetCount != 0) {
            const auto bit = offsets[i].isConstant() ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask;
            operands.insert(operands.end(), {Operand::literal(bit), offsets[i]});
        }
        const RValue four = code.op(compares ? spv::OpImageDrefGather : spv::OpImageGather, type, operands);
        // With four offsets, each component comes from a gather of its own.
        results.push_back(offsetCount == 4 ? code.part(four, i) : four);
    }
    return code.withScalar(code.construct(type, results), texture.element().scalarKind());
}

template <uint32_t component>
RValue levelOfDetail(Invocation& call) {
    Sampling sampling(call, std::nullopt, false);
    const std::optional<Operand> image = sampling.sampledImage();
    if (!image) return {};
    return call.code.part(call.code.op(spv::OpImageQueryLod, floatType(2), {*image, sampling.coordinate}), component);
}

template <Detail level, bool compares>
constexpr Intrinsic sampler(std::string_view name) {
    const uint8_t fewest =
        2 + (compares ? 1 : 0) +
        (level == Detail::Gradient ? 2 : (level == Detail::Bias || level == Detail::Explicit ? 1 : 0));
    return {name, fewest, static_cast<uint8_t>(fewest + 3),
            [](Invocation& call) { return sample(call, level, compares); }};
}

template <uint32_t component, bool compares>
constexpr Intrinsic gatherer(std::string_view name) {
    return {name, compares ? 3 : 2, compares ? 8 : 7,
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
    {"CalculateLevelOfDetail", 2, 2, levelOfDetail<0>},
    {"CalculateLevelOfDetailUnclamped", 2, 2, levelOfDetail<1>},
});

}  // namespace

Intrinsics samplingMethods() {
    return kSamplingMethods;
}

}  // namespace spvmix::frontend::sema
