#include "ir/types/constant.h"
#include "ir/types/half.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace spvmix::ir {
namespace {

bool areAllZero(std::span<const uint64_t> lanes) {
    return std::all_of(lanes.begin(), lanes.end(), [](uint64_t lane) { return lane == 0; });
}

void appendNumbers(const Constant& constant, const Type& type, std::vector<double>& numbers) {
    if (type.isNumeric()) {
        for (uint64_t i = 0; i < type.scalarCount(); ++i) {
            numbers.push_back(laneToNumber(type.scalarKind(), constant.lane(numbers.size())));
        }
        return;
    }
    for (uint32_t i = 0; i < type.count(); ++i) appendNumbers(constant, type.part(i), numbers);
}

std::string laneText(Scalar scalar, uint64_t lane) {
    const ScalarTraits& traits = traitsOf(scalar);
    if (scalar == Scalar::Bool) return lane != 0 ? "true" : "false";
    if (traits.isInteger) return traits.isSigned ? std::to_string(signExtended(scalar, lane)) : std::to_string(lane);
    const double number = laneToNumber(scalar, lane);
    return scalar == Scalar::Double ? fmt::format("{}", number) : fmt::format("{}", static_cast<float>(number));
}

uint64_t saturatedLane(Scalar scalar, double number) {
    const bool isSigned = traitsOf(scalar).isSigned;
    const uint64_t highest = laneMask(scalar) >> (isSigned ? 1 : 0);
    const double limit = std::ldexp(1.0, std::bit_width(highest));
    if (std::isnan(number)) return 0;
    if (number >= limit) return highest;
    if (!isSigned) return static_cast<uint64_t>(std::max(number, 0.0));
    return static_cast<uint64_t>(static_cast<int64_t>(std::max(number, -limit))) & laneMask(scalar);
}

}  // namespace

double laneToNumber(Scalar scalar, uint64_t lane) {
    switch (scalar) {
        case Scalar::Half: return halfToFloat(static_cast<uint16_t>(lane));
        case Scalar::Float: return std::bit_cast<float>(static_cast<uint32_t>(lane));
        case Scalar::Double: return std::bit_cast<double>(lane);
        default:
            return traitsOf(scalar).isSigned ? static_cast<double>(signExtended(scalar, lane))
                                             : static_cast<double>(lane);
    }
}

uint64_t numberToLane(Scalar scalar, double number) {
    switch (scalar) {
        case Scalar::Bool: return number != 0 ? 1 : 0;
        case Scalar::Half: return floatToHalf(static_cast<float>(number));
        case Scalar::Float: return std::bit_cast<uint32_t>(static_cast<float>(number));
        case Scalar::Double: return std::bit_cast<uint64_t>(number);
        default: return saturatedLane(scalar, number);
    }
}

uint64_t convertLane(Scalar from, Scalar to, uint64_t lane) {
    if (from == to) return lane;
    if (traitsOf(from).isInteger && traitsOf(to).isInteger)
        return (traitsOf(from).isSigned ? static_cast<uint64_t>(signExtended(from, lane)) : lane) & laneMask(to);
    return numberToLane(to, laneToNumber(from, lane));
}

Constant Constant::fromLanes(Type type, std::vector<uint64_t> lanes) {
    if (areAllZero(lanes)) return {std::move(type), {}};
    return {std::move(type), std::move(lanes)};
}

Constant Constant::splat(const Type& type, double value) {
    const Scalar scalar = type.scalarKind();
    const bool wraps = traitsOf(scalar).isInteger && !traitsOf(scalar).isSigned && value < 0;
    const uint64_t lane = numberToLane(wraps ? resized(Scalar::Int, traitsOf(scalar).bytes) : scalar, value);
    return {type, std::vector<uint64_t>(lane == 0 ? 0 : type.scalarCount(), lane)};
}

std::vector<double> Constant::numbers() const {
    std::vector<double> numbers;
    appendNumbers(*this, type, numbers);
    return numbers;
}

Constant Constant::part(uint32_t index) const {
    Type partType = type.part(index);
    if (lanes.empty()) return {std::move(partType), {}};

    uint64_t first = 0;
    if (type.is(TypeKind::Struct)) {
        for (const Field& field : type.fields().first(index)) first += field.type.scalarCount();
    } else {
        first = partType.scalarCount() * index;
    }
    const auto partLanes = std::span(lanes).subspan(first, partType.scalarCount());
    return fromLanes(std::move(partType), {partLanes.begin(), partLanes.end()});
}

std::string Constant::text() const {
    if (type.is(TypeKind::Scalar)) return laneText(type.scalarKind(), lane(0));
    if (!type.isNumeric() && lanes.empty()) return fmt::format("({})0", type.text());

    std::string items;
    const uint64_t count = type.isNumeric() ? type.scalarCount() : type.count();
    for (uint32_t i = 0; i < count; ++i) {
        if (i > 0) items += ", ";
        items += type.isNumeric() ? laneText(type.scalarKind(), lane(i)) : part(i).text();
    }
    return type.isNumeric() ? fmt::format("{}({})", type.text(), items) : fmt::format("{{{}}}", items);
}

Hash hashConstant(const Type& type, std::span<const uint64_t> lanes) {
    // Zeros at the end do not count, so that all of them and none of them are the same.
    size_t count = lanes.size();
    while (count > 0 && lanes[count - 1] == 0) --count;
    Hash hash = combine(type.spirvHash(), count == 0 ? 0 : lanes[0]);
    for (size_t i = 1; i < count; ++i) hash = combine(hash, lanes[i]);
    return hash;
}

}  // namespace spvmix::ir
