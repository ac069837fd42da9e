// Questions about types that the checker, the intrinsics and the emitter all ask.
#pragma once

#include <vector>

#include "ir/types/scalar_traits.h"
#include "ir/types/type.h"

namespace spvmix::frontend {

using ir::Type;
using ir::TypeKind;

inline bool isFloating(Scalar scalar) {
    return ir::traitsOf(scalar).isFloat;
}
inline bool isInteger(Scalar scalar) {
    return ir::traitsOf(scalar).isInteger;
}

inline Type boolType() {
    return Type::scalar(Scalar::Bool);
}
inline Type intType(uint32_t size = 1) {
    return Type::vector(Scalar::Int, size);
}
inline Type uintType(uint32_t size = 1) {
    return Type::vector(Scalar::UInt, size);
}
inline Type floatType(uint32_t size = 1) {
    return Type::vector(Scalar::Float, size);
}

/// What an array of any dimensions holds; any other type itself.
Type innermost(Type type);
/// Whether the type is made of numbers only.
bool isData(const Type& type);
/// Whether the type is a resource or an array of them.
bool isResource(const Type& type);
bool isStorageBuffer(const Type& type);
bool isResourceOf(const Type& type, ResourceKind kind);
inline bool isSampledTexture(const Type& type) {
    return type.structName().starts_with("vk::SampledTexture");
}
/// Whether the type is a struct with a resource in it, at any depth.
bool holdsResources(const Type& type);

/// Whether a value of the struct `derived` starts with the fields of `base`, which it inherits.
bool isDerivedFrom(const Type& derived, const Type& base);
/// How many scalars a list in braces gives the type: one for each bit field, where several share a scalar.
uint64_t listedScalars(const Type& type);

/// The fields of a struct that holds resources, with those of any such struct within. Any other type is its own leaf.
/// SPIR-V has no struct of resources, so such a struct is kept and passed as its leaves.
std::vector<Type> leavesOf(const Type& type);
/// Where a field starts among the leaves of its struct.
uint32_t firstLeafOf(const Type& type, uint32_t field);
inline bool isOrHoldsResources(const Type& type) {
    return isResource(type) || holdsResources(type);
}
/// The type as memory can hold it: a resource is a handle, and a struct that holds some is a struct of its leaves.
Type withHandles(const Type& type);

/// The scalar of an image's texels in SPIR-V.
Scalar texelScalar(const Type& image);
/// How many coordinates address a texel within one layer.
uint32_t dimensionsOf(const ir::ResourceTraits& traits);
/// The integers that address a texel, with its layer.
Type coordinateType(const ir::ResourceTraits& traits);
bool hasCounter(const Type& resource);
Type counterType();

}  // namespace spvmix::frontend
