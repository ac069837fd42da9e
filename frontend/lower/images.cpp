// Textures, storage images and texel buffers without a sampler: their texels and their sizes.
#include "frontend/lower/intrinsics.h"
#include "frontend/sema/builtin_types.h"

namespace spvmix::frontend::sema {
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

Type coordinateType(const ir::ResourceTraits& traits) {
    return intType(dimensionsOf(traits) + (traits.isLayered ? 1 : 0));
}

uint32_t componentsOf(uint32_t format) {
    for (const ImageFormat& entry : imageFormats()) {
        if (entry.format == format && entry.components != 0) return entry.components;
    }
    return 4;
}

RValue loadImage(Emitter& code, const Value& texel) {
    return code.op(spv::OpLoad, texel.stored, {texel.term.id});
}

RValue load(Invocation& call) {
    Emitter& code = call.code;
    const ir::ResourceTraits& traits = call.object.type().traits();
    if (traits.shape == TextureShape::Cube) return call.reject("cannot read a cube texture");
    const size_t fewest = traits.isMultisampled ? 2 : 1;
    if (call.arguments.size() < fewest) return call.reject("also takes the number of the sample");
    if (call.arguments.size() > fewest + (traits.kind == ResourceKind::Texture ? 1 : 0)) {
        return call.reject("cannot report a status, as spvmix has no sparse resources", codes::kUnsupported);
    }
    const Type type = coordinateType(traits);
    const RValue location = call.argument(0, intType(type.columns() + (hasLevels(traits) ? 1 : 0)));
    const RValue sample = traits.isMultisampled ? call.argument(1, intType()) : location;
    if (!location || !sample) return {};
    RValue coordinate = code.convert(location, type);
    if (call.arguments.size() > fewest) {
        const RValue offset = call.argument(fewest, intType(dimensionsOf(traits)));
        if (!offset) return {};
        coordinate = code.add(coordinate, code.assemble(type, std::array{offset, code.zero(intType())}));
    }
    Value texel = texelOf(call.lowerer, call.object);
    texel.indices = {coordinate.id};
    if (traits.kind == ResourceKind::Texture) texel.indices.push_back(code.part(sample, sample.type.columns() - 1).id);
    return readTexel(call.lowerer, texel);
}

RValue getDimensions(Invocation& call) {
    Emitter& code = call.code;
    const ir::ResourceTraits& traits = call.object.type().traits();
    const uint32_t sizeCount =
        (traits.shape == TextureShape::Cube ? 2 : dimensionsOf(traits)) + (traits.isLayered ? 1 : 0);
    const bool takesLevel = hasLevels(traits) && call.arguments.size() == sizeCount + 2;
    const size_t plainCount = sizeCount + (traits.isMultisampled ? 1 : 0);
    if (!takesLevel && call.arguments.size() != plainCount) {
        return call.reject(fmt::format("of a '{}' takes {}{} arguments", call.object.type().text(), plainCount,
                                       hasLevels(traits) ? fmt::format(" or {}", sizeCount + 2) : ""));
    }
    const RValue level = takesLevel ? call.argument(0, intType()) : code.zero(intType());
    if (!level) return {};
    const RValue image = loadResource(call.lowerer, call.object);
    const RValue size = hasLevels(traits) ? code.op(spv::OpImageQuerySizeLod, uintType(sizeCount), {image.id, level.id})
                                          : code.op(spv::OpImageQuerySize, uintType(sizeCount), {image.id});
    size_t next = takesLevel ? 1 : 0;
    bool succeeded = true;
    for (uint32_t i = 0; i < sizeCount; ++i) succeeded = call.output(next++, code.part(size, i)) && succeeded;
    if (next < call.arguments.size()) {
        const RValue count =
            code.op(takesLevel ? spv::OpImageQueryLevels : spv::OpImageQuerySamples, uintType(), {image.id});
        succeeded = call.output(next, count) && succeeded;
    }
    return Invocation::nothing(succeeded);
}

RValue getSamplePosition(Invocation& call) {
    Emitter& code = call.code;
    if (!call.object.type().traits().isMultisampled) return call.reject("needs a multisampled texture");
    const RValue sample = call.argument(0, uintType());
    if (!sample) return {};
    std::vector<uint64_t> lanes;
    lanes.reserve(kSamplePositions.size());
    for (const int8_t sixteenths : kSamplePositions)
        lanes.push_back(ir::numberToLane(Scalar::Float, sixteenths / 16.0));
    const Operand table =
        code.localWith(code.term({Type::array(floatType(2), kSamplePositions.size() / 2), std::move(lanes)}));

    const RValue count = code.op(spv::OpImageQuerySamples, uintType(), {loadResource(call.lowerer, call.object).id});
    const RValue hasSample = code.binary(ast::Op::Less, sample, count);
    const RValue hasPattern = code.binary(ast::Op::LessEqual, count, code.number(uintType(), 16));
    const RValue pair = code.select(code.binary(ast::Op::LogicalAnd, hasSample, hasPattern), code.add(count, sample),
                                    code.zero(uintType()));
    return code.op(spv::OpLoad, floatType(2),
                   {code.pointer(spv::OpAccessChain, Storage::Function, floatType(2), {table, pair.id})});
}

constexpr auto kImageMethods = std::to_array<Intrinsic>({
    {"Load", 1, 4, load},
    {"GetDimensions", 1, 5, getDimensions, Domain::Any, {}, 0b11111},
    {"GetSamplePosition", 1, 1, getSamplePosition},
});

}  // namespace

Intrinsics imageMethods() {
    return kImageMethods;
}

Scalar texelScalar(const Type& image) {
    const Scalar scalar = image.element().scalarKind();
    return scalar == Scalar::Bool ? Scalar::UInt : scalar;
}

uint32_t dimensionsOf(const ir::ResourceTraits& traits) {
    if (traits.shape == TextureShape::Volume || traits.shape == TextureShape::Cube) return 3;
    return traits.shape == TextureShape::Plane ? 2 : 1;
}

RValue loadResource(Lowerer& lowerer, const Value& resource) {
    return loadImage(lowerer.code(), texelOf(lowerer, resource));
}

Value texelOf(Lowerer& lowerer, const Value& image) {
    Value texel(RValue(image.type().element(), lowerer.pointerTo(image)));
    texel.category = Category::Texel;
    texel.stored = image.stored;
    if (!image.type().traits().isWritable) texel.readOnlyBecause = "part of a resource that is not 'RW'";
    return texel;
}

RValue readTexel(Lowerer& lowerer, const Value& texel) {
    Emitter& code = lowerer.code();
    const ir::ResourceTraits& traits = texel.stored.traits();
    std::vector<Operand> operands{loadImage(code, texel).id, texel.indices[0]};
    if (traits.kind == ResourceKind::Texture) {
        const auto bit = traits.isMultisampled ? spv::ImageOperandsSampleMask : spv::ImageOperandsLodMask;
        operands.insert(operands.end(),
                        {Operand::literal(bit), texel.indices.size() > 1 ? texel.indices[1] : code.integer(0)});
    }
    const Type type = Type::vector(texelScalar(texel.stored), 4);
    return code.convert(code.op(traits.isWritable ? spv::OpImageRead : spv::OpImageFetch, type, operands),
                        texel.type());
}

void writeTexel(Lowerer& lowerer, const Value& texel, const RValue& value) {
    Emitter& code = lowerer.code();
    const Scalar scalar = texelScalar(texel.stored);
    const RValue padding = code.zero(Type::scalar(scalar));
    // Vulkan wants at least the format's components.
    const Type type = Type::vector(scalar, std::max(value.type.columns(), componentsOf(texel.stored.traits().format)));
    const RValue padded = code.assemble(type, std::array{value, padding, padding, padding});
    code.perform(spv::OpImageWrite, {loadImage(code, texel).id, texel.indices[0], padded.id});
}

Value indexResource(Lowerer& lowerer, Value resource, const RValue& index, Location location) {
    if (resource.is(Category::Plane) && resource.indices.empty()) {
        const RValue level = lowerer.convert(index, intType(), location);
        resource.indices.push_back(level.id);
        return level ? resource : Value();
    }
    const ir::ResourceTraits traits = resource.stored.traits();
    if (traits.kind == ResourceKind::Sampler || traits.shape == TextureShape::Cube ||
        traits.flavour != ir::BufferFlavour::Structured) {
        return lowerer.fail(codes::kInvalidOperands, location,
                            fmt::format("a '{}' cannot be indexed", resource.stored.text()));
    }
    const Type type = coordinateType(traits);
    const bool isUnsigned = index.type.isNumeric() && index.type.scalarKind() == Scalar::UInt;
    const RValue coordinate = lowerer.convert(index, isUnsigned ? type.withScalar(Scalar::UInt) : type, location);
    if (!coordinate) return {};
    if (traits.kind == ResourceKind::StorageBuffer) return bufferElement(lowerer, std::move(resource), coordinate.id);

    Value texel = resource.is(Category::Plane) ? std::move(resource) : texelOf(lowerer, resource);
    texel.category = Category::Texel;
    texel.indices.insert(texel.indices.begin(), coordinate.id);
    return texel;
}

}  // namespace spvmix::frontend::sema
