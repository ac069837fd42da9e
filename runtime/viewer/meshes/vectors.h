// Arithmetic on the first three components of a vertex's attributes.
#pragma once

#include <spvmix/parameters.h>

#include <cmath>

namespace spvmix::runtime::vectors {

/// `a + b * factor`, with the w of `a`.
inline Float4 plus(const Float4& a, const Float4& b, float factor = 1) {
    return {a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor, a[3]};
}

inline float dot(const Float4& a, const Float4& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Float4 cross(const Float4& a, const Float4& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0};
}

inline float length(const Float4& a) {
    return std::hypot(a[0], a[1], a[2]);
}

/// Zero if the vector has no direction.
inline Float4 unit(const Float4& a) {
    const float size = length(a);
    return std::isnormal(size) ? plus({0, 0, 0, a[3]}, a, 1 / size) : Float4{0, 0, 0, a[3]};
}

}  // namespace spvmix::runtime::vectors
