// Makes the types that have a node, and works out their two hashes.
#include "ir/types/type.h"

#include "ir/types/layout.h"

namespace spvmix::ir {
namespace {

constexpr uint64_t kManyScalars = UINT32_MAX;

Hash seedOf(TypeKind kind) {
    return combine(0x7479706573ULL, static_cast<uint64_t>(kind));
}

/// Hashes only what `OpTypeImage`, `OpTypeSampler` or a buffer's block says.
Hash spirvHashOfResource(const TypeNode& node) {
    const ResourceTraits& traits = node.traits;
    const Hash seed = combine(seedOf(TypeKind::Resource), static_cast<uint64_t>(traits.kind));
    if (traits.kind == ResourceKind::Sampler || traits.kind == ResourceKind::AccelerationStructure) return seed;
    if (traits.kind == ResourceKind::ConstantBuffer) return combine(seed, node.bufferElement.hash());
    if (traits.kind == ResourceKind::StorageBuffer) {
        const Hash block = combine(seed, node.bufferElement.hash(), traits.isWritable);
        if (traits.packsScalars) return combine(block, node.stride, traits.packsScalars);
        // Only a matrix of one row gets another stride for the same element.
        return traits.packsVectors && node.bufferElement.is(TypeKind::Array) ? combine(block, node.stride) : block;
    }

    const Scalar texel = resized(node.element.scalarKind(), 4);
    const bool isBuffer = traits.kind == ResourceKind::TexelBuffer || traits.kind == ResourceKind::StorageTexelBuffer;
    return combine(seed, static_cast<uint64_t>(texel), isBuffer ? 0 : static_cast<uint64_t>(traits.shape),
                   traits.isLayered, traits.isMultisampled, traits.format);
}

/// A node that is nothing but its element and one number.
TypeNode wrap(TypeKind kind, const Type& element, uint64_t detail) {
    TypeNode node;
    node.hash = combine(seedOf(kind), element.hash(), detail);
    node.spirvHash = combine(seedOf(kind), element.spirvHash(), detail);
    node.dependsOnStage = element.dependsOnStage();
    node.element = element;
    return node;
}

TypeNode structNode(std::string_view name, std::vector<Field> fields, bool isLaidOut) {
    TypeNode node;
    node.hash = combine(seedOf(TypeKind::Struct), hashBytes(name), isLaidOut);
    for (const Field& field : fields) {
        node.hash = combine(node.hash, hashBytes(field.name), field.type.hash(), field.rowMajor);
        if (field.requestedOffset) node.hash = combine(node.hash, *field.requestedOffset);
        if (isLaidOut) node.hash = combine(node.hash, field.offset, field.matrixStride);
        node.hasBitFields = node.hasBitFields || !field.bitFields.empty() || field.type.hasBitFields();
        node.dependsOnStage = node.dependsOnStage || field.type.dependsOnStage();
        node.scalarCount = std::min(node.scalarCount + field.type.scalarCount(), kManyScalars);
    }
    node.spirvHash = node.hash;
    node.isLaidOut = isLaidOut;
    node.count = static_cast<uint32_t>(fields.size());
    node.name = name;
    node.fields = std::move(fields);
    return node;
}

}  // namespace

Type::Type(TypeKind kind, TypeNode node) : kind_(kind), node_(std::make_shared<const TypeNode>(std::move(node))) {}

Type Type::array(const Type& element, uint32_t count, uint32_t stride) {
    TypeNode node = wrap(TypeKind::Array, element, uint64_t{stride} << 32 | count);
    node.count = count;
    node.stride = stride;
    node.isLaidOut = stride != 0;
    node.hasBitFields = element.hasBitFields();
    node.scalarCount = std::min(element.scalarCount() * count, kManyScalars);
    return {TypeKind::Array, std::move(node)};
}

Type Type::structure(std::string_view name, std::vector<Field> fields, bool isLaidOut) {
    return {TypeKind::Struct, structNode(name, std::move(fields), isLaidOut)};
}

Type Type::declaredStructure(std::string_view name, std::vector<Field> fields, std::vector<Type> bases,
                             const void* origin) {
    TypeNode node = structNode(name, std::move(fields), false);
    node.bases = std::move(bases);
    node.origin = origin;
    return {TypeKind::Struct, std::move(node)};
}

Type Type::resource(const ResourceTraits& traits, const Type& element) {
    TypeNode node;
    node.traits = traits;
    node.element = element;
    if (traits.kind == ResourceKind::StorageBuffer) {
        const Layout layout = layOut(Type::array(element, 1), rulesOf(traits));
        node.bufferElement = layout.type.element();
        node.stride = layout.type.stride();
    }
    if (traits.kind == ResourceKind::ConstantBuffer) {
        const Layout layout = layOut(element, rulesOf(traits.layout));
        node.bufferElement = layout.type;
        node.stride = roundUp(layout.extent, 16);
    }
    node.spirvHash = spirvHashOfResource(node);
    node.hash = combine(node.spirvHash, element.hash(), static_cast<uint64_t>(traits.flavour), traits.isComparison,
                        traits.isWritable);
    return {TypeKind::Resource, std::move(node)};
}

Type Type::sampledImage(const Type& texture) {
    return {TypeKind::SampledImage, wrap(TypeKind::SampledImage, texture, 0)};
}

Type Type::streams(StreamsKind kind) {
    TypeNode node = wrap(TypeKind::Streams, {}, static_cast<uint64_t>(kind));
    node.streamsKind = kind;
    node.dependsOnStage = true;
    return {TypeKind::Streams, std::move(node)};
}

Type Type::rayQuery(uint32_t flags) {
    TypeNode node = wrap(TypeKind::RayQuery, {}, flags);
    node.spirvHash = seedOf(TypeKind::RayQuery);
    node.count = flags;
    return {TypeKind::RayQuery, std::move(node)};
}

Type Type::pointer(Storage storage, const Type& pointee) {
    TypeNode node = wrap(TypeKind::Pointer, pointee, static_cast<uint64_t>(storage));
    node.storage = storage;
    return {TypeKind::Pointer, std::move(node)};
}

Type Type::function(const Type& result, std::vector<Type> parameters) {
    TypeNode node = wrap(TypeKind::Function, result, 0);
    for (const Type& parameter : parameters) {
        node.hash = combine(node.hash, parameter.hash());
        node.spirvHash = combine(node.spirvHash, parameter.spirvHash());
        node.dependsOnStage = node.dependsOnStage || parameter.dependsOnStage();
    }
    node.parameters = std::move(parameters);
    return {TypeKind::Function, std::move(node)};
}

Storage storageOfResource(const Type& type) {
    if (type.is(TypeKind::Array)) return storageOfResource(type.element());
    if (type.traits().kind == ResourceKind::ConstantBuffer) return Storage::Uniform;
    return type.traits().kind == ResourceKind::StorageBuffer ? Storage::StorageBuffer : Storage::UniformConstant;
}

Type Type::part(uint32_t index) const {
    return kind_ == TypeKind::Struct ? node_->fields[index].type : element();
}

}  // namespace spvmix::ir
