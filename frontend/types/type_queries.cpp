#include "frontend/types/type_queries.h"
#include "ir/types/handles.h"

#include <algorithm>

namespace spvmix::frontend {
namespace {

void collectLeaves(const Type& type, std::vector<Type>& leaves) {
    if (!holdsResources(type)) return leaves.push_back(type);
    for (const ir::Field& field : type.fields()) collectLeaves(field.type, leaves);
}

}  // namespace

Type innermost(Type type) {
    while (type.is(TypeKind::Array)) type = type.element();
    return type;
}

bool isData(const Type& type) {
    if (type.isNumeric()) return true;
    const Type element = innermost(type);
    return element.isNumeric() || (element.is(TypeKind::Struct) && !holdsResources(element));
}

bool isResource(const Type& type) {
    return type.is(TypeKind::Resource) || (type.is(TypeKind::Array) && innermost(type).is(TypeKind::Resource));
}

bool isStorageBuffer(const Type& type) {
    return isResourceOf(type, ResourceKind::StorageBuffer);
}

bool isResourceOf(const Type& type, ResourceKind kind) {
    return type.is(TypeKind::Resource) && type.traits().kind == kind;
}

bool holdsResources(const Type& type) {
    if (!type.is(TypeKind::Struct)) return false;
    return std::any_of(type.fields().begin(), type.fields().end(),
                       [](const ir::Field& field) { return isResource(field.type) || holdsResources(field.type); });
}

bool isDerivedFrom(const Type& derived, const Type& base) {
    return !derived.bases().empty() && (derived.bases()[0] == base || isDerivedFrom(derived.bases()[0], base));
}

uint64_t listedScalars(const Type& type) {
    if (!type.hasBitFields()) return type.scalarCount();
    if (type.is(TypeKind::Array)) return type.count() * listedScalars(type.element());
    uint64_t count = 0;
    for (const ir::Field& field : type.fields()) {
        if (field.bitFields.empty()) count += listedScalars(field.type);
        for (const ir::BitField& bits : field.bitFields) count += bits.name.empty() ? 0 : 1;
    }
    return count;
}

std::vector<Type> leavesOf(const Type& type) {
    std::vector<Type> leaves;
    collectLeaves(type, leaves);
    return leaves;
}

uint32_t firstLeafOf(const Type& type, uint32_t field) {
    std::vector<Type> before;
    for (uint32_t i = 0; i < field; ++i) collectLeaves(type.part(i), before);
    return static_cast<uint32_t>(before.size());
}

Type withHandles(const Type& type) {
    if (isResource(type)) return ir::handleType();
    if (!holdsResources(type)) return type;
    std::vector<ir::Field> fields;
    for (const Type& leaf : leavesOf(type))
        fields.push_back({"leaf" + std::to_string(fields.size()), withHandles(leaf)});
    return Type::structure(std::string(type.structName()) + ".leaves", std::move(fields));
}

Scalar texelScalar(const Type& image) {
    const Scalar scalar = image.element().scalarKind();
    return ir::traitsOf(scalar).bytes == 8 ? scalar : ir::resized(scalar, 4);
}

uint32_t dimensionsOf(const ir::ResourceTraits& traits) {
    if (traits.shape == TextureShape::Volume || traits.shape == TextureShape::Cube) return 3;
    return traits.shape == TextureShape::Plane ? 2 : 1;
}

Type coordinateType(const ir::ResourceTraits& traits) {
    return intType(dimensionsOf(traits) + (traits.isLayered ? 1 : 0));
}

bool hasCounter(const Type& resource) {
    return isStorageBuffer(resource) && resource.traits().isWritable &&
           resource.traits().flavour != ir::BufferFlavour::ByteAddress;
}

Type counterType() {
    return Type::resource({.kind = ResourceKind::StorageBuffer, .isWritable = true}, uintType());
}

}  // namespace spvmix::frontend
