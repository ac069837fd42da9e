// The methods of textures, storage images and texel buffers that take no sampler.
#include <fmt/format.h>

#include "frontend/intrinsics/families.h"

namespace spvmix::frontend::intrinsics {
namespace {

/// Vulkan's standard sample locations in sixteenths of a pixel from its centre, as x and y. The pattern for n samples
/// starts at pair n, and pair 0 is for what is out of range.
constexpr std::array<int8_t, 64> kSamplePositions{0,  0,  0,  0,  4,  4,  -4, -4, -2, -6, 6,  -2, -6, 2, 2,  6,
                                                  1,  -3, -1, 3,  5,  1,  -3, -5, -5, 5,  -7, -1, 3,  7, 7,  -7,
                                                  1,  1,  -1, -3, -3, 2,  4,  -1, -5, -2, 2,  5,  5,  3, 3,  -5,
                                                  -2, 6,  0,  -7, -4, -6, -6, 4,  -8, 0,  7,  -4, 6,  7, -7, -8};

bool hasLevels(const ir::ResourceTraits& traits) {
    return traits.kind == ResourceKind::Texture && !traits.isMultisampled;
}

Type matchLoadTexel(Match& match) {
    const ir::ResourceTraits& traits = match.object.type.traits();
    if (traits.shape == TextureShape::Cube) {
        match.reject("cannot read a cube texture");
        return {};
    }
    match.take(intType(coordinateType(traits).columns() + (hasLevels(traits) ? 1 : 0)));
    if (traits.isMultisampled && match.remaining() == 0) {
        match.reject("also takes the number of the sample");
    } else if (traits.isMultisampled) {
        match.take(intType());
    }
    if (traits.kind == ResourceKind::Texture && match.remaining() != 0) match.take(intType(dimensionsOf(traits)));
    takeStatus(match);
    return match.object.type.element();
}

RValue loadTexel(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const ir::ResourceTraits& traits = call.object.type().traits();
    const size_t offset = traits.isMultisampled ? 2 : 1;
    const Type type = coordinateType(traits);
    RValue coordinate = code.convert(call[0], type);
    const bool takesOffset = traits.kind == ResourceKind::Texture;
    if (takesOffset && call.arguments.size() > offset) {
        coordinate = code.add(coordinate, code.assemble(type, std::array{call[offset], code.zero(intType())}));
    }
    Value texel = code.texelOf(call.object);
    texel.indices = {coordinate.id};
    // The sample's number is the second argument, and the level is the last component of the first.
    const RValue& last = call[offset - 1];
    if (traits.kind == ResourceKind::Texture) texel.indices.push_back(code.part(last, last.type.columns() - 1).id);
    return code.readTexel(texel, call.optional(offset + (takesOffset ? 1 : 0)));
}

uint32_t sizeCountOf(const ir::ResourceTraits& traits) {
    return (traits.shape == TextureShape::Cube ? 2 : dimensionsOf(traits)) + (traits.isLayered ? 1 : 0);
}

/// With a level before the sizes, `GetDimensions` also gives the number of levels after them.
bool asksAboutLevel(const ir::ResourceTraits& traits, size_t argumentCount) {
    return hasLevels(traits) && argumentCount == sizeCountOf(traits) + 2;
}

Type matchImageSizes(Match& match) {
    const ir::ResourceTraits& traits = match.object.type.traits();
    const size_t plainCount = sizeCountOf(traits) + (traits.isMultisampled ? 1 : 0);
    if (asksAboutLevel(traits, match.remaining())) {
        match.take(intType());
    } else if (match.remaining() != plainCount) {
        match.reject(fmt::format("of a '{}' takes {}{} arguments", match.object.type.text(), plainCount,
                                 hasLevels(traits) ? fmt::format(" or {}", plainCount + 2) : ""));
    }
    while (match.remaining() != 0) match.takeOutput(uintType());
    return {};
}

RValue getDimensions(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    const ir::ResourceTraits& traits = call.object.type().traits();
    const uint32_t sizeCount = sizeCountOf(traits);
    const bool takesLevel = asksAboutLevel(traits, call.arguments.size());
    const RValue level = takesLevel ? call[0] : code.zero(intType());
    const RValue image = code.loadResource(call.object);
    const RValue size = hasLevels(traits) ? code.op(spv::OpImageQuerySizeLod, uintType(sizeCount), {image.id, level.id})
                                          : code.op(spv::OpImageQuerySize, uintType(sizeCount), {image.id});
    size_t next = takesLevel ? 1 : 0;
    for (uint32_t i = 0; i < sizeCount; ++i) call.output(next++, code.part(size, i));
    if (next < call.arguments.size()) {
        call.output(next,
                    code.op(takesLevel ? spv::OpImageQueryLevels : spv::OpImageQuerySamples, uintType(), {image.id}));
    }
    return {};
}

Type matchSamplePosition(Match& match) {
    if (!match.object.type.traits().isMultisampled) match.reject("needs a multisampled texture");
    match.take(uintType());
    return floatType(2);
}

RValue getSamplePosition(Invocation& call) {
    Emitter& code = call.code;
    const RValue& sample = call[0];
    std::vector<uint64_t> lanes;
    lanes.reserve(kSamplePositions.size());
    for (const int8_t sixteenths : kSamplePositions)
        lanes.push_back(ir::numberToLane(Scalar::Float, sixteenths / 16.0));
    const Operand table =
        code.localWith(code.term({Type::array(floatType(2), kSamplePositions.size() / 2), std::move(lanes)}));

    const RValue count = code.op(spv::OpImageQuerySamples, uintType(), {call.code.loadResource(call.object).id});
    const RValue hasSample = code.binary(ast::Op::Less, sample, count);
    const RValue hasPattern = code.binary(ast::Op::LessEqual, count, code.number(uintType(), 16));
    const RValue pair = code.select(code.binary(ast::Op::LogicalAnd, hasSample, hasPattern), code.add(count, sample),
                                    code.zero(uintType()));
    return code.op(spv::OpLoad, floatType(2),
                   {code.pointer(spv::OpAccessChain, ir::Storage::Function, floatType(2), {table, pair.id})});
}

Type matchSubpassLoad(Match& match) {
    const bool isMultisampled = match.object.type.traits().isMultisampled;
    if (isMultisampled != (match.remaining() == 1)) {
        match.reject(isMultisampled ? "takes the number of the sample" : "takes no arguments");
    } else if (isMultisampled) {
        match.take(intType());
    }
    return match.object.type.element();
}

RValue subpassLoad(Invocation& call) {
    emit::PlaceEmitter& code = call.code;
    std::vector<Operand> operands{code.loadResource(call.object).id, code.zero(intType(2)).id};
    if (!call.arguments.empty())
        operands.insert(operands.end(), {Operand::literal(spv::ImageOperandsSampleMask), call[0].id});
    return code.convert(code.op(spv::OpImageRead, Type::vector(texelScalar(call.object.type()), 4), operands),
                        call.result);
}

constexpr auto kAttachmentMethods = std::to_array<Intrinsic>({{"SubpassLoad", 0, 1, matchSubpassLoad, subpassLoad}});

constexpr auto kImageMethods = std::to_array<Intrinsic>({
    {"Load", 1, 4, matchLoadTexel, loadTexel},
    {"GetDimensions", 1, 5, matchImageSizes, getDimensions},
    {"GetSamplePosition", 1, 1, matchSamplePosition, getSamplePosition},
});

}  // namespace

Family attachmentMethods() {
    return kAttachmentMethods;
}

Family imageMethods() {
    return kImageMethods;
}

}  // namespace spvmix::frontend::intrinsics
