#include "frontend/cache/variant_budget.h"

#include <algorithm>

namespace spvmix::frontend {
namespace {

uint32_t unitsOf(VariantBudget::Cost kind) {
    switch (kind) {
        case VariantBudget::Cost::Instantiation: return 1;
        case VariantBudget::Cost::Session: return 2;
        case VariantBudget::Cost::Parse:
        case VariantBudget::Cost::Fragment:
        case VariantBudget::Cost::Surface: break;
    }
    return 16;
}

}  // namespace

void VariantBudget::charge(Cost kind, ir::Hash variant) {
    const ir::Hash hash = ir::combine(variant, static_cast<uint64_t>(kind));
    const auto tag = static_cast<uint32_t>(hash >> 32);
    const std::lock_guard lock(mutex_);
    history_.resize(kHistoryRows);
    std::array<uint32_t, 4>& row = history_[hash % kHistoryRows];
    auto* place = std::find(row.begin(), row.end() - 1, tag);
    if (*place != tag) spent_ += unitsOf(kind);
    *place = tag;
    std::rotate(row.begin(), place, place + 1);
}

bool VariantBudget::tryStartPeriod() {
    const std::lock_guard lock(mutex_);
    if (!isSpent()) return false;
    spent_ = 0;
    ++period_;
    return true;
}

}  // namespace spvmix::frontend
