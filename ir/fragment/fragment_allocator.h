// A compiler's heap is full of syntax trees and holes, and fragments left there are strewn over thousands of pages. A
// link of many mixins then waits for the page tables. So what it reads of every fragment is moved into shared slabs.
#pragma once

#include <mutex>

#include "ir/fragment/fragment.h"

namespace spvmix::ir {

/// Packs the tables of fragments into shared slabs. Any number of threads may use it, and its fragments may outlive it.
class FragmentAllocator {
public:
    /// A slab is freed with the last of its fragments, so each that lives wastes less than this.
    static constexpr size_t kSlabBytes = 64 << 10;

    std::shared_ptr<const Fragment> compact(Fragment fragment);

private:
    std::shared_ptr<Arena> slabWithRoom(size_t bytes);

    std::mutex mutex_;
    std::shared_ptr<Arena> slab_;
    size_t room_ = 0;
};

}  // namespace spvmix::ir
