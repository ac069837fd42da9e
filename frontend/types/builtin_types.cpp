#include "frontend/types/builtin_types.h"

#include <spirv/unified1/spirv.hpp>

#include "ir/types/image_formats.h"
#include "ir/types/type_names.h"

namespace spvmix::frontend {
namespace {

using ir::BufferFlavour;
using ir::ResourceTraits;

uint32_t derivedFormat(const Type& element, uint32_t modifiers) {
    if (element.scalarKind() == Scalar::Int64) return spv::ImageFormatR64i;
    if (element.scalarKind() == Scalar::UInt64) return spv::ImageFormatR64ui;
    ir::TexelEncoding encoding = ir::plainEncodingOf(element.scalarKind());
    if (encoding == ir::TexelEncoding::Float && (modifiers & (ast::kUnorm | ast::kSnorm)) != 0)
        encoding = (modifiers & ast::kUnorm) != 0 ? ir::TexelEncoding::UNorm : ir::TexelEncoding::SNorm;
    return ir::derivedImageFormat(encoding, element.columns());
}

}  // namespace

std::optional<Type> numericType(std::string_view name) {
    const std::optional<Type> type = ir::numericTypeNamed(name);
    return type ? std::optional(type->withPrecision(ir::splitNumericName(name)->stem->precision)) : type;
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
    if (traits.kind == ResourceKind::Sampler || traits.kind == ResourceKind::AccelerationStructure) return {};
    if (traits.kind != ResourceKind::StorageBuffer) return Type::vector(Scalar::Float, 4);
    return traits.flavour == BufferFlavour::ByteAddress ? Type::scalar(Scalar::UInt) : Type();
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
    return numericType(name) || name == "void" || name == "vector" || name == "matrix" || name == "ConstantBuffer" ||
           resourceTraits(name) || streamsKind(name) || isPatch(name) || outputPrimitive(name) != Primitive::None;
}

void collectBuiltinTypeNames(std::vector<std::string_view>& names) {
    ir::collectTypeNames(names);
    names.insert(names.end(), {"float2", "float3", "float4", "int2", "int3", "int4", "uint2", "uint3", "uint4",
                               "float2x2", "float3x3", "float4x4", "void", "Streams", "Input", "Output", "Constants"});
}

}  // namespace spvmix::frontend
