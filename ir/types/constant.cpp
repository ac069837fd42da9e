#include "ir/types/constant.h"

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
    switch (scalar) {
        case Scalar::Bool: return lane != 0 ? "true" : "false";
        case Scalar::Int: return std::to_string(static_cast<int32_t>(lane));
        case Scalar::UInt: return std::to_string(lane);
        case Scalar::Float: return fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(lane)));
        case Scalar::Double: return fmt::format("{}", std::bit_cast<double>(lane));
    }
    return {};
}

double truncatedWithin(double number, double lowest, double highest) {
    return std::isnan(number) ? 0 : std::clamp(std::trunc(number), lowest, highest);
}

}  // namespace

double laneToNumber(Scalar scalar, uint64_t lane) {
    switch (scalar) {
        case Scalar::Int: return static_cast<int32_t>(lane);
        case Scalar::Float: return std::bit_cast<float>(static_cast<uint32_t>(lane));
        case Scalar::Double: return std::bit_cast<double>(lane);
        default: return static_cast<double>(lane);
    }
}

uint64_t numberToLane(Scalar scalar, double number) {
    switch (scalar) {
        case Scalar::Bool: return number != 0 ? 1 : 0;
        case Scalar::Int:
            return static_cast<uint32_t>(static_cast<int32_t>(truncatedWithin(number, INT32_MIN, INT32_MAX)));
        case Scalar::UInt: return static_cast<uint32_t>(truncatedWithin(number, 0, UINT32_MAX));
        case Scalar::Float: return std::bit_cast<uint32_t>(static_cast<float>(number));
        case Scalar::Double: return std::bit_cast<uint64_t>(number);
    }
    return 0;
}

uint64_t convertLane(Scalar from, Scalar to, uint64_t lane) {
    if (from == to || (traitsOf(from).isInteger && traitsOf(to).isInteger)) return lane;
    return numberToLane(to, laneToNumber(from, lane));
}

Constant Constant::fromLanes(Type type, std::vector<uint64_t> lanes) {
    if (areAllZero(lanes)) return {std::move(type), {}};
    return {std::move(type), std::move(lanes)};
}

Constant Constant::splat(const Type& type, double value) {
    const bool wraps = type.scalarKind() == Scalar::UInt && value < 0;
    const uint64_t lane = numberToLane(wraps ? Scalar::Int : type.scalarKind(), value);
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
