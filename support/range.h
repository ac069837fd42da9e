#pragma once

#include <cstdint>
#include <span>

namespace spvmix::ir {

/// An index that refers to nothing.
inline constexpr uint32_t kNone = UINT32_MAX;

/// Consecutive items of a flat vector.
struct Range {
    uint32_t first = 0;
    uint32_t count = 0;

    uint32_t end() const { return first + count; }

    template <class Vector>
    auto of(Vector& items) const {
        return std::span(items.data() + first, count);
    }
};

}  // namespace spvmix::ir
