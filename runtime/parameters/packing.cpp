// Reads and writes numbers at their reflected offsets.
#include "runtime/parameters/packing.h"

#include <algorithm>
#include <cstring>

#include "ir/types/constant.h"
#include "ir/types/half.h"
#include "ir/types/scalar_traits.h"

namespace spvmix::runtime {
namespace {

// The least that Vulkan lets a device limit a storage buffer to.
constexpr uint32_t kLargestBuffer = 1U << 27;

template <class T>
void store(std::byte* place, T value) {
    std::memcpy(place, &value, sizeof value);
}

template <class T>
T load(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

void storeScalar(std::byte* place, Scalar scalar, double value) {
    switch (scalar) {
        case Scalar::Float: store(place, static_cast<float>(value)); break;
        case Scalar::Double: store(place, value); break;
        case Scalar::Half: store(place, ir::floatToHalf(static_cast<float>(value))); break;
        case Scalar::Int16:
        case Scalar::UInt16: store(place, static_cast<uint16_t>(static_cast<int64_t>(value))); break;
        case Scalar::Int64:
        case Scalar::UInt64: store(place, ir::numberToLane(value < 0 ? Scalar::Int64 : Scalar::UInt64, value)); break;
        default: store(place, static_cast<uint32_t>(static_cast<int64_t>(value)));
    }
}

}  // namespace

ComponentStrides stridesOf(const ValueType& type) {
    const uint32_t size = ir::traitsOf(type.scalar).bytes;
    if (type.matrixStride == 0) return {type.columns * size, size};
    return type.rowMajor ? ComponentStrides{type.matrixStride, size} : ComponentStrides{size, type.matrixStride};
}

size_t elementCount(const ValueType& type) {
    size_t count = 1;
    for (const ArrayDimension& dimension : type.dimensions) count *= dimension.count;
    return count;
}

ValueType elementOf(ValueType type) {
    type.dimensions = type.dimensions.subspan(1);
    return type;
}

std::span<const double> pack(std::byte* value, const ValueType& type, std::span<const double> numbers) {
    if (!type.dimensions.empty()) {
        const ValueType element = elementOf(type);
        for (size_t i = 0; i < type.dimensions[0].count && !numbers.empty(); ++i) {
            numbers = pack(value + i * type.dimensions[0].stride, element, numbers);
        }
    } else if (type.fieldCount > 0) {
        for (const StructField& field : type.fields()) numbers = pack(value + field.offset, field.type, numbers);
    } else {
        const ComponentStrides strides = stridesOf(type);
        for (uint32_t row = 0; row < type.rows; ++row) {
            const size_t count = std::min<size_t>(type.columns, numbers.size());
            for (uint32_t i = 0; i < count; ++i)
                storeScalar(value + row * strides.row + i * strides.column, type.scalar, numbers[i]);
            numbers = numbers.subspan(count);
        }
    }
    return numbers;
}

double unpack(const std::byte* value, const ValueType& type, uint32_t component) {
    const ComponentStrides strides = stridesOf(type);
    const std::byte* place = value + component / type.columns * strides.row + component % type.columns * strides.column;
    if (type.scalar == Scalar::Bool) return load<uint32_t>(place) != 0;
    switch (ir::traitsOf(type.scalar).bytes) {
        case 2: return ir::laneToNumber(type.scalar, load<uint16_t>(place));
        case 4: return ir::laneToNumber(type.scalar, load<uint32_t>(place));
        default: return ir::laneToNumber(type.scalar, load<uint64_t>(place));
    }
}

ElementArray::ElementArray(const ValueType& element, uint32_t stride) : element_(element) {
    stride = std::max(stride, 1U);
    dimensions_.push_back({kLargestBuffer / stride, stride});
    dimensions_.insert(dimensions_.end(), element.dimensions.begin(), element.dimensions.end());
}

ValueType ElementArray::type() const {
    ValueType array = element_;
    array.dimensions = dimensions_;
    return array;
}

}  // namespace spvmix::runtime
