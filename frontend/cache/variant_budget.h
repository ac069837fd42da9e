// Bounds the memory that variants take: shaders under macros, or with generic arguments. The sources bound all else.
//
// Each variant that is new is charged to the current period. When the budget is spent the next period starts: the
// library drops its snapshot's tables, and the results that neither of the last two periods used. A variant that comes
// back is free, so a set of programs that is linked again and again ends up warm, even if it is larger than the budget.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "support/hash.h"

namespace spvmix::frontend {

/// Any number of threads may use it.
class VariantBudget {
public:
    enum class Cost : uint8_t { Session, Instantiation, Parse, Fragment, Surface };

    /// `variant` identifies it among those of its kind.
    void charge(Cost kind, ir::Hash variant);

    bool isSpent() const { return spent_.load(std::memory_order_relaxed) >= kUnitsPerPeriod; }
    uint64_t period() const { return period_.load(std::memory_order_relaxed); }
    /// Starts the next period if this one is spent. Of several threads that call it, one gets true.
    bool tryStartPeriod();

private:
    /// A unit is about a kilobyte.
    static constexpr uint32_t kUnitsPerPeriod = 16384;
    static constexpr size_t kHistoryRows = 16384;

    std::atomic<uint32_t> spent_ = 0;
    std::atomic<uint64_t> period_ = 0;
    std::mutex mutex_;
    /// Parts of the hashes of recent variants. Each row has its latest first, and forgets its oldest.
    std::vector<std::array<uint32_t, 4>> history_;
};

}  // namespace spvmix::frontend
