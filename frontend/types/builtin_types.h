// The names of HLSL's and SDSL's own types.
#pragma once

#include "frontend/syntax/ast.h"
#include "frontend/types/type_queries.h"

namespace spvmix::frontend {

/// Such as `float`, `half3` or `int2x4`. `half` and its kin have low precision.
std::optional<Type> numericType(std::string_view name);
/// A matrix of one element is a scalar.
Type matrixType(Scalar scalar, uint32_t rows, uint32_t columns);

std::optional<ir::ResourceTraits> resourceTraits(std::string_view name);
/// Adds the element, and for a storage image the format that follows from it. `modifiers` may say `unorm` or `snorm`.
Type resourceType(ir::ResourceTraits traits, const Type& element, uint32_t modifiers = 0);
/// What a resource holds if its type names no element. Void for a sampler, and where one must be named.
Type defaultElement(const ir::ResourceTraits& traits);

std::optional<ir::StreamsKind> streamsKind(std::string_view name);
/// `None` unless the name is `PointStream`, `LineStream` or `TriangleStream`.
Primitive outputPrimitive(std::string_view name);
bool isPatch(std::string_view name);

/// Whether the name is any of the above, or `void`, `vector` or `matrix`.
bool isBuiltinType(std::string_view name);
/// For "did you mean".
void collectBuiltinTypeNames(std::vector<std::string_view>& names);

}  // namespace spvmix::frontend
