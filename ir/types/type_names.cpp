#include "ir/types/type_names.h"

#include <algorithm>
#include <array>

namespace spvmix::ir {
namespace {

constexpr auto kScalarNames = std::to_array<ScalarName>({
    {"float", Scalar::Float},
    {"int", Scalar::Int},
    {"uint", Scalar::UInt},
    {"bool", Scalar::Bool},
    {"half", Scalar::Float, Precision::Half},
    {"double", Scalar::Double},
    {"dword", Scalar::UInt},
    {"min16float", Scalar::Float, Precision::Minimum},
    {"min10float", Scalar::Float, Precision::Minimum},
    {"min16int", Scalar::Int, Precision::Minimum},
    {"min12int", Scalar::Int, Precision::Minimum},
    {"min16uint", Scalar::UInt, Precision::Minimum},
    {"float32_t", Scalar::Float},
    {"float64_t", Scalar::Double},
    {"int32_t", Scalar::Int},
    {"uint32_t", Scalar::UInt},
    {"uint8_t4_packed", Scalar::UInt},
    {"int8_t4_packed", Scalar::UInt},
    {"long"},
    {"ulong"},
    {"int64_t", Scalar::Int64},
    {"uint64_t", Scalar::UInt64},
    {"int16_t", Scalar::Int16},
    {"uint16_t", Scalar::UInt16},
    {"float16_t", Scalar::Half},
});

struct ResourceName {
    std::string_view name;
    ResourceTraits traits;
};

constexpr ResourceTraits texture(TextureShape shape, bool isLayered = false, bool isMultisampled = false) {
    return {.kind = ResourceKind::Texture, .shape = shape, .isLayered = isLayered, .isMultisampled = isMultisampled};
}
constexpr ResourceTraits image(TextureShape shape, bool isLayered = false) {
    return {.kind = ResourceKind::Image, .shape = shape, .isLayered = isLayered, .isWritable = true};
}
constexpr ResourceTraits buffer(BufferFlavour flavour, bool isWritable) {
    return {.kind = ResourceKind::StorageBuffer, .flavour = flavour, .isWritable = isWritable};
}

constexpr auto kResourceNames = std::to_array<ResourceName>({
    {"Texture2D", texture(TextureShape::Plane)},
    {"SamplerState", {.kind = ResourceKind::Sampler}},
    {"SamplerComparisonState", {.kind = ResourceKind::Sampler, .isComparison = true}},
    {"Sampler", {.kind = ResourceKind::Sampler}},
    {"sampler", {.kind = ResourceKind::Sampler}},
    {"Texture1D", texture(TextureShape::Line)},
    {"Texture1DArray", texture(TextureShape::Line, true)},
    {"Texture2DArray", texture(TextureShape::Plane, true)},
    {"Texture2DMS", texture(TextureShape::Plane, false, true)},
    {"Texture2DMSArray", texture(TextureShape::Plane, true, true)},
    {"Texture3D", texture(TextureShape::Volume)},
    {"TextureCube", texture(TextureShape::Cube)},
    {"TextureCubeArray", texture(TextureShape::Cube, true)},
    {"RWTexture1D", image(TextureShape::Line)},
    {"RWTexture1DArray", image(TextureShape::Line, true)},
    {"RWTexture2D", image(TextureShape::Plane)},
    {"RWTexture2DArray", image(TextureShape::Plane, true)},
    {"RWTexture3D", image(TextureShape::Volume)},
    {"SubpassInput", {.kind = ResourceKind::InputAttachment, .shape = TextureShape::Plane}},
    {"SubpassInputMS", {.kind = ResourceKind::InputAttachment, .shape = TextureShape::Plane, .isMultisampled = true}},
    {"Buffer", {.kind = ResourceKind::TexelBuffer}},
    {"RWBuffer", {.kind = ResourceKind::StorageTexelBuffer, .isWritable = true}},
    {"StructuredBuffer", buffer(BufferFlavour::Structured, false)},
    {"RWStructuredBuffer", buffer(BufferFlavour::Structured, true)},
    {"ByteAddressBuffer", buffer(BufferFlavour::ByteAddress, false)},
    {"RWByteAddressBuffer", buffer(BufferFlavour::ByteAddress, true)},
    {"AppendStructuredBuffer", buffer(BufferFlavour::Append, true)},
    {"ConsumeStructuredBuffer", buffer(BufferFlavour::Consume, true)},
    {"RaytracingAccelerationStructure", {.kind = ResourceKind::AccelerationStructure}},
});

/// The types that take arguments and are not among the resources.
constexpr auto kOtherTemplateNames =
    std::to_array<std::string_view>({"vector", "matrix", "ConstantBuffer", "TextureBuffer", "InputPatch", "OutputPatch",
                                     "PointStream", "LineStream", "TriangleStream", "RayQuery"});

/// 1 to 4, or else 0.
uint32_t dimensionOf(char digit) {
    return digit >= '1' && digit <= '4' ? digit - '0' : 0;
}

}  // namespace

std::optional<NumericName> splitNumericName(std::string_view name) {
    for (const ScalarName& stem : kScalarNames) {
        if (!name.starts_with(stem.name)) continue;
        const std::string_view shape = name.substr(stem.name.size());
        if (shape.empty()) return NumericName{&stem};
        const uint32_t first = dimensionOf(shape.front());
        const uint32_t last = dimensionOf(shape.back());
        if (first == 0 || last == 0) continue;
        if (shape.size() == 1) return NumericName{&stem, 1, first};
        if (shape.size() == 3 && shape[1] == 'x') return NumericName{&stem, first, last, true};
    }
    return std::nullopt;
}

std::optional<Type> numericTypeNamed(std::string_view name) {
    const std::optional<NumericName> parts = splitNumericName(name);
    if (!parts || !parts->stem->scalar) return std::nullopt;
    const Scalar scalar = *parts->stem->scalar;
    const bool isMatrix = parts->isMatrix && parts->rows * parts->columns > 1;
    return isMatrix ? Type::matrix(scalar, parts->rows, parts->columns) : Type::vector(scalar, parts->columns);
}

std::optional<ResourceTraits> resourceNamed(std::string_view name) {
    for (const ResourceName& entry : kResourceNames) {
        if (entry.name == name) return entry.traits;
    }
    return std::nullopt;
}

bool takesElement(const ResourceTraits& traits) {
    return traits.kind != ResourceKind::Sampler && traits.kind != ResourceKind::AccelerationStructure &&
           traits.flavour != BufferFlavour::ByteAddress;
}

bool takesTypeArguments(std::string_view name) {
    // Without its prefix, a writable resource that spvmix lacks still parses, and the checker can name it.
    for (const std::string_view prefix : {"vk::Sampled", "RW", "RasterizerOrdered"}) {
        if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    if (const std::optional<ResourceTraits> traits = resourceNamed(name)) {
        return takesElement(*traits);
    }
    return std::find(kOtherTemplateNames.begin(), kOtherTemplateNames.end(), name) != kOtherTemplateNames.end();
}

void collectTypeNames(std::vector<std::string_view>& names) {
    for (const ScalarName& entry : kScalarNames) {
        if (entry.scalar) names.push_back(entry.name);
    }
    for (const ResourceName& entry : kResourceNames) names.push_back(entry.name);
}

}  // namespace spvmix::ir
