// Finds where the numbers of a reflected type lie in a buffer. A double holds every scalar of every type exactly.
#pragma once

#include <spvmix/reflection.h>

#include <cstddef>
#include <vector>

namespace spvmix::runtime {

inline uint32_t componentCount(const ValueType& type) {
    return uint32_t{type.rows} * type.columns;
}

/// Counts the elements of all dimensions together. A type that is no array has 1.
size_t elementCount(const ValueType& type);
/// The array without its outermost dimension.
ValueType elementOf(ValueType type);

/// The bytes from one row of a vector or matrix to the next, and from one column to the next.
struct ComponentStrides {
    uint32_t row = 0;
    uint32_t column = 0;
};

ComponentStrides stridesOf(const ValueType& type);

/// Writes the first scalars of a value, in source order. Returns the numbers that it had no room for.
std::span<const double> pack(std::byte* value, const ValueType& type, std::span<const double> numbers);
/// Reads one component of a scalar, vector or matrix.
double unpack(const std::byte* value, const ValueType& type, uint32_t component);

/// A storage buffer as an array with as many elements as it may ever get.
class ElementArray {
public:
    ElementArray(const ValueType& element, uint32_t stride);
    explicit ElementArray(const Resource& buffer) : ElementArray(buffer.element, buffer.stride) {}

    ValueType type() const;
    uint32_t stride() const { return dimensions_[0].stride; }

private:
    ValueType element_;
    std::vector<ArrayDimension> dimensions_;
};

}  // namespace spvmix::runtime
