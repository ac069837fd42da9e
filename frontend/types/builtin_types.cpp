#include "frontend/types/builtin_types.h"

#include <spirv/unified1/spirv.hpp>

#include "ir/types/type_names.h"

namespace spvmix::frontend {
namespace {

using ir::BufferFlavour;
using ir::ResourceTraits;

/// The first fifteen are those that follow from an element type: five families of one, two and four components.
constexpr auto kImageFormats = std::to_array<ImageFormat>({
    {"r32f", spv::ImageFormatR32f, Scalar::Float, 1},
    {"rg32f", spv::ImageFormatRg32f, Scalar::Float, 2},
    {"rgba32f", spv::ImageFormatRgba32f, Scalar::Float, 4},
    {"r32i", spv::ImageFormatR32i, Scalar::Int, 1},
    {"rg32i", spv::ImageFormatRg32i, Scalar::Int, 2},
    {"rgba32i", spv::ImageFormatRgba32i, Scalar::Int, 4},
    {"r32ui", spv::ImageFormatR32ui, Scalar::UInt, 1},
    {"rg32ui", spv::ImageFormatRg32ui, Scalar::UInt, 2},
    {"rgba32ui", spv::ImageFormatRgba32ui, Scalar::UInt, 4},
    {"r8", spv::ImageFormatR8, Scalar::Float, 1},
    {"rg8", spv::ImageFormatRg8, Scalar::Float, 2},
    {"rgba8", spv::ImageFormatRgba8, Scalar::Float, 4},
    {"r8snorm", spv::ImageFormatR8Snorm, Scalar::Float, 1},
    {"rg8snorm", spv::ImageFormatRg8Snorm, Scalar::Float, 2},
    {"rgba8snorm", spv::ImageFormatRgba8Snorm, Scalar::Float, 4},
    {"r16f", spv::ImageFormatR16f, Scalar::Float, 1},
    {"rg16f", spv::ImageFormatRg16f, Scalar::Float, 2},
    {"rgba16f", spv::ImageFormatRgba16f, Scalar::Float, 4},
    {"r16", spv::ImageFormatR16, Scalar::Float, 1},
    {"rg16", spv::ImageFormatRg16, Scalar::Float, 2},
    {"rgba16", spv::ImageFormatRgba16, Scalar::Float, 4},
    {"r16snorm", spv::ImageFormatR16Snorm, Scalar::Float, 1},
    {"rg16snorm", spv::ImageFormatRg16Snorm, Scalar::Float, 2},
    {"rgba16snorm", spv::ImageFormatRgba16Snorm, Scalar::Float, 4},
    {"r11g11b10f", spv::ImageFormatR11fG11fB10f, Scalar::Float, 3},
    {"rgb10a2", spv::ImageFormatRgb10A2, Scalar::Float, 4},
    {"r8i", spv::ImageFormatR8i, Scalar::Int, 1},
    {"rg8i", spv::ImageFormatRg8i, Scalar::Int, 2},
    {"rgba8i", spv::ImageFormatRgba8i, Scalar::Int, 4},
    {"r16i", spv::ImageFormatR16i, Scalar::Int, 1},
    {"rg16i", spv::ImageFormatRg16i, Scalar::Int, 2},
    {"rgba16i", spv::ImageFormatRgba16i, Scalar::Int, 4},
    {"r8ui", spv::ImageFormatR8ui, Scalar::UInt, 1},
    {"rg8ui", spv::ImageFormatRg8ui, Scalar::UInt, 2},
    {"rgba8ui", spv::ImageFormatRgba8ui, Scalar::UInt, 4},
    {"r16ui", spv::ImageFormatR16ui, Scalar::UInt, 1},
    {"rg16ui", spv::ImageFormatRg16ui, Scalar::UInt, 2},
    {"rgba16ui", spv::ImageFormatRgba16ui, Scalar::UInt, 4},
    {"rgb10a2ui", spv::ImageFormatRgb10a2ui, Scalar::UInt, 4},
    {"unknown", spv::ImageFormatUnknown, Scalar::Bool, 0},
});

uint32_t derivedFormat(const Type& element, uint32_t modifiers) {
    size_t family = element.scalarKind() == Scalar::Int ? 1 : 2;
    if (element.scalarKind() == Scalar::Float) {
        family = (modifiers & ast::kUnorm) != 0 ? 3 : ((modifiers & ast::kSnorm) != 0 ? 4 : 0);
    }
    return kImageFormats[family * 3 + std::min(element.columns(), 3U) - 1].format;
}

}  // namespace

std::optional<Type> numericType(std::string_view name) {
    const std::optional<Type> type = ir::numericTypeNamed(name);
    return type ? std::optional(type->withLowPrecision(ir::splitNumericName(name)->stem->isLowPrecision)) : type;
}

Type matrixType(Scalar scalar, uint32_t rows, uint32_t columns) {
    return rows * columns == 1 ? Type::scalar(scalar) : Type::matrix(scalar, rows, columns);
}

std::optional<ResourceTraits> resourceTraits(std::string_view name) {
    return ir::resourceNamed(name);
}

Type resourceType(ResourceTraits traits, const Type& element, uint32_t modifiers) {
    if (traits.kind == ResourceKind::Image || traits.kind == ResourceKind::StorageTexelBuffer) {
        traits.format = derivedFormat(element, modifiers);
    }
    return Type::resource(traits, element);
}

Type defaultElement(const ResourceTraits& traits) {
    if (traits.kind == ResourceKind::Sampler) return {};
    if (traits.kind != ResourceKind::StorageBuffer) return Type::vector(Scalar::Float, 4);
    return traits.flavour == BufferFlavour::ByteAddress ? Type::scalar(Scalar::UInt) : Type();
}

std::span<const ImageFormat> imageFormats() {
    return kImageFormats;
}

std::optional<ir::StreamsKind> streamsKind(std::string_view name) {
    if (name == "Streams") return ir::StreamsKind::Streams;
    if (name == "Input") return ir::StreamsKind::Input;
    if (name == "Output" || name == "Input2") return ir::StreamsKind::Output;
    if (name == "Constants") return ir::StreamsKind::Constants;
    return std::nullopt;
}

Primitive outputPrimitive(std::string_view name) {
    if (name == "PointStream") return Primitive::Points;
    if (name == "LineStream") return Primitive::Lines;
    return name == "TriangleStream" ? Primitive::Triangles : Primitive::None;
}

bool isPatch(std::string_view name) {
    return name == "InputPatch" || name == "OutputPatch";
}

bool isBuiltinType(std::string_view name) {
    return numericType(name) || name == "void" || name == "vector" || name == "matrix" || resourceTraits(name) ||
           streamsKind(name) || isPatch(name) || outputPrimitive(name) != Primitive::None;
}

void collectBuiltinTypeNames(std::vector<std::string_view>& names) {
    ir::collectTypeNames(names);
    names.insert(names.end(), {"float2", "float3", "float4", "int2", "int3", "int4", "uint2", "uint3", "uint4",
                               "float2x2", "float3x3", "float4x4", "void", "Streams", "Input", "Output", "Constants"});
}

}  // namespace spvmix::frontend
