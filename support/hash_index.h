#pragma once

#include <vector>

#include "support/hash.h"
#include "support/range.h"

namespace spvmix::ir {

/// Maps hashes to indices, in one allocation.
class HashIndex {
public:
    /// `kNone` if absent.
    uint32_t find(Hash key) const { return cells_.empty() ? kNone : cells_[positionOf(key)].index; }

    /// Valid until the next call. If it is `kNone`, the caller may set it.
    uint32_t& operator[](Hash key) {
        if (used_ * 2 >= cells_.size()) grow();
        Cell& cell = cells_[positionOf(key)];
        if (cell.index == kNone) ++used_;
        cell.key = key;
        return cell.index;
    }

private:
    struct Cell {
        Hash key = 0;
        uint32_t index = kNone;
    };

    size_t positionOf(Hash key) const {
        const size_t mask = cells_.size() - 1;
        size_t position = key & mask;
        while (cells_[position].index != kNone && cells_[position].key != key) position = (position + 1) & mask;
        return position;
    }

    void grow() {
        std::vector<Cell> old(cells_.empty() ? 32 : cells_.size() * 4);
        old.swap(cells_);
        for (const Cell& cell : old) {
            if (cell.index != kNone) cells_[positionOf(cell.key)] = cell;
        }
    }

    std::vector<Cell> cells_;
    size_t used_ = 0;
};

}  // namespace spvmix::ir
