// The types and constants that HLSL declares for ray tracing. A file's own declarations hide them.
#pragma once

#include <optional>
#include <string_view>

#include "frontend/types/type_queries.h"

namespace spvmix::frontend {

Type rayDescType();

/// `RayDesc`, `BuiltInTriangleIntersectionAttributes` or one of the enumerations, which are `uint`s.
std::optional<Type> rayTypeNamed(std::string_view name);

/// Such as `RAY_FLAG_FORCE_OPAQUE`. SPIR-V has the same numbers.
std::optional<uint32_t> rayConstantNamed(std::string_view name);

}  // namespace spvmix::frontend
