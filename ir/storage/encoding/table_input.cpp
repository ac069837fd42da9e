#include "ir/storage/encoding/table_input.h"

#include <algorithm>
#include <utility>

namespace spvmix::ir::storage {
namespace {

// Each is above the front end's limit. Whatever walks a type recurses, and may visit every leaf.
constexpr uint32_t kMaxTypeDepth = 128;
constexpr uint64_t kMaxLeaves = 1U << 21;

// A unit of work is one node of a type, or this many bytes of text.
constexpr uint64_t kBytesPerUnit = 16;
constexpr uint64_t kUnitsForAnyFile = 1U << 23;
constexpr uint64_t kUnitsPerWord = 16;

}  // namespace

TableInput::TableInput(std::span<const uint32_t> operands, std::span<const TableValue> values, size_t fileWords)
    : operands_(operands),
      values_(values),
      end_(operands.size()),
      budget_(kUnitsForAnyFile + kUnitsPerWord * fileWords) {}

bool TableInput::require(bool condition) {
    if (!condition) {
        isSound_ = false;
        at_ = end_ = 0;
    }
    return condition;
}

bool TableInput::charge(uint64_t work) {
    if (!require(work <= budget_)) return false;
    budget_ -= work;
    return true;
}

TableValue TableInput::next() {
    if (!require(at_ < end_ && operands_[at_] < values_.size() && values_[operands_[at_]].isSet)) return {};
    const TableValue value = values_[operands_[at_++]];
    return value.text == nullptr || charge(value.number / kBytesPerUnit) ? value : TableValue();
}

uint32_t TableInput::number(uint64_t limit) {
    const TableValue value = next();
    return require(value.text == nullptr && value.number <= limit) ? value.number : 0;
}

void TableInput::text(std::string& text) {
    const TableValue first = next();
    if (first.text != nullptr) text.assign(first.text, first.number);
    while (isSound_ && text.size() < first.number) {
        const TableValue piece = next();
        text.append(piece.text != nullptr ? std::string_view(piece.text, piece.number) : std::string_view("\0", 1));
    }
}

void TableInput::positions(Table<uint32_t>& rising) {
    std::vector<uint32_t> masks(count());
    size_t total = 0;
    for (uint32_t& mask : masks) total += std::popcount(mask = number());
    rising.reserve(total);
    for (uint32_t i = 0; i < masks.size(); ++i) {
        for (uint32_t rest = masks[i]; rest != 0; rest &= rest - 1) rising.push_back(i * 32 + std::countr_zero(rest));
    }
}

size_t TableInput::enterRecord() {
    const uint32_t length = number();
    return require(length <= end_ - at_) ? std::exchange(end_, at_ + length) : 0;
}

void TableInput::leaveRecord(size_t outerEnd) {
    if (isSound_) at_ = std::exchange(end_, outerEnd);
}

TableInput::TypeSize TableInput::beginType() {
    require(++nesting_ < kMaxTypeDepth);
    return std::exchange(parts_, {});
}

uint32_t TableInput::endType(Type type, TypeSize siblings) {
    TypeSize size = std::exchange(parts_, siblings);
    --nesting_;
    if (type.is(TypeKind::Array)) size.leaves *= type.count();
    if (type.is(TypeKind::Function)) size.leaves = 0;
    size = {size.depth + 1, std::max<uint64_t>({size.leaves, type.scalarCount(), 1}), size.nodes + 1};
    require(size.depth <= kMaxTypeDepth && size.leaves <= kMaxLeaves);
    types_.emplace_back(std::move(type), size);
    return static_cast<uint32_t>(types_.size() - 1);
}

Type TableInput::typeAt(uint32_t number) {
    if (!require(isSound_ && number < types_.size())) return {};
    const auto& [type, size] = types_[number];
    latestNodes_ = size.nodes;
    if (nesting_ == 0) return type;
    require(!type.is(TypeKind::Function));
    // Nothing looks into a resource or a pointer for each of its mentions.
    const bool isOpaque = type.is(TypeKind::Resource) || type.is(TypeKind::Pointer);
    parts_ = {std::max(parts_.depth, size.depth), parts_.leaves + (isOpaque ? 1 : size.leaves),
              parts_.nodes + (isOpaque ? 1 : size.nodes)};
    return type;
}

}  // namespace spvmix::ir::storage
