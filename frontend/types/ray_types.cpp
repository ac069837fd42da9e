#include "frontend/types/ray_types.h"

#include <array>
#include <utility>

namespace spvmix::frontend {

Type rayDescType() {
    const Type point = Type::vector(Scalar::Float, 3);
    return Type::structure("RayDesc",
                           {{"Origin", point}, {"TMin", floatType()}, {"Direction", point}, {"TMax", floatType()}});
}

std::optional<Type> rayTypeNamed(std::string_view name) {
    if (name == "RayDesc") return rayDescType();
    if (name == "BuiltInTriangleIntersectionAttributes")
        return Type::structure(name, {{"barycentrics", Type::vector(Scalar::Float, 2)}});
    if (name == "RAY_FLAG" || name == "COMMITTED_STATUS" || name == "CANDIDATE_TYPE") return uintType();
    return std::nullopt;
}

std::optional<uint32_t> rayConstantNamed(std::string_view name) {
    static constexpr auto kConstants = std::to_array<std::pair<std::string_view, uint32_t>>({
        {"RAY_FLAG_NONE", 0},
        {"RAY_FLAG_FORCE_OPAQUE", 1},
        {"RAY_FLAG_FORCE_NON_OPAQUE", 2},
        {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 4},
        {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 8},
        {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 16},
        {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 32},
        {"RAY_FLAG_CULL_OPAQUE", 64},
        {"RAY_FLAG_CULL_NON_OPAQUE", 128},
        {"RAY_FLAG_SKIP_TRIANGLES", 256},
        {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 512},
        {"COMMITTED_NOTHING", 0},
        {"COMMITTED_TRIANGLE_HIT", 1},
        {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
        {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
        {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
        {"HIT_KIND_TRIANGLE_FRONT_FACE", 254},
        {"HIT_KIND_TRIANGLE_BACK_FACE", 255},
    });
    for (const auto& [spelling, value] : kConstants) {
        if (spelling == name) return value;
    }
    return std::nullopt;
}

}  // namespace spvmix::frontend
