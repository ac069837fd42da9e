// Spells types as HLSL does.
#include "ir/types/type.h"

namespace spvmix {
namespace {

std::string numericText(Scalar scalar, uint32_t rows, uint32_t columns) {
    std::string text(ir::traitsOf(scalar).name);
    if (rows > 1) text.append(std::to_string(rows)).append("x");
    if (rows > 1 || columns > 1) text += std::to_string(columns);
    return text;
}

void appendDimension(std::string& text, uint32_t count) {
    text.append("[").append(count != 0 ? std::to_string(count) : "").append("]");
}

std::string resourceName(const ir::ResourceTraits& traits) {
    constexpr std::array<std::string_view, 5> kShapes{"", "1D", "2D", "3D", "Cube"};
    std::string text = traits.isWritable ? "RW" : "";
    switch (traits.kind) {
        case ResourceKind::Sampler: return traits.isComparison ? "SamplerComparisonState" : "SamplerState";
        case ResourceKind::AccelerationStructure: return "RaytracingAccelerationStructure";
        case ResourceKind::ConstantBuffer: return "ConstantBuffer";
        case ResourceKind::InputAttachment: return traits.isMultisampled ? "SubpassInputMS" : "SubpassInput";
        case ResourceKind::TexelBuffer: return "Buffer";
        case ResourceKind::StorageTexelBuffer: return "RWBuffer";
        case ResourceKind::StorageBuffer:
            if (traits.flavour == ir::BufferFlavour::Append) return "AppendStructuredBuffer";
            if (traits.flavour == ir::BufferFlavour::Consume) return "ConsumeStructuredBuffer";
            return text + (traits.flavour == ir::BufferFlavour::Structured ? "StructuredBuffer" : "ByteAddressBuffer");
        case ResourceKind::Texture:
        case ResourceKind::Image: break;
    }
    text = traits.kind == ResourceKind::Image ? "RWTexture" : "Texture";
    text += kShapes[static_cast<size_t>(traits.shape)];
    if (traits.isMultisampled) text += "MS";
    if (traits.isLayered) text += "Array";
    return text;
}

std::string resourceText(const ir::Type& type) {
    const bool hasElement =
        !type.element().is(ir::TypeKind::Void) && type.traits().flavour != ir::BufferFlavour::ByteAddress;
    std::string text = resourceName(type.traits());
    if (hasElement) text.append("<").append(type.element().text()).append(">");
    return text;
}

std::string arrayText(ir::Type type) {
    std::string dimensions;
    for (; type.is(ir::TypeKind::Array); type = type.element()) appendDimension(dimensions, type.count());
    return type.text() + dimensions;
}

std::string functionText(const ir::Type& type) {
    std::string text = type.element().text() + "(";
    for (const ir::Type& parameter : type.parameters()) {
        if (text.back() != '(') text += ", ";
        text += parameter.text();
    }
    return text + ")";
}

}  // namespace

std::string ir::Type::text() const {
    constexpr std::array<std::string_view, 4> kStreamsNames{"Streams", "Input", "Output", "Constants"};
    switch (kind_) {
        case TypeKind::Void: return "void";
        case TypeKind::Scalar:
        case TypeKind::Vector: return numericText(scalar_, 1, columns_);
        case TypeKind::Matrix:
            return numericText(scalar_, 1, 1) + std::to_string(rows_) + 'x' + std::to_string(columns_);
        case TypeKind::Array: return arrayText(*this);
        case TypeKind::Struct: return node_->name;
        case TypeKind::Resource: return resourceText(*this);
        case TypeKind::SampledImage: return "sampled " + element().text();
        case TypeKind::Streams: return std::string(kStreamsNames[static_cast<size_t>(streamsKind())]);
        case TypeKind::Pointer: return element().text() + "*";
        case TypeKind::Function: return functionText(*this);
        case TypeKind::RayQuery: return "RayQuery<" + std::to_string(count()) + ">";
    }
    return {};
}

std::string toText(const ValueType& type) {
    std::string text =
        type.structName.empty() ? numericText(type.scalar, type.rows, type.columns) : std::string(type.structName);
    for (const ArrayDimension& dimension : type.dimensions) appendDimension(text, dimension.count);
    return text;
}

}  // namespace spvmix
