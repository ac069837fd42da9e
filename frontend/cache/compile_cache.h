// The caches and counters that all snapshots of one library share.
#pragma once

#include <atomic>

#include "frontend/cache/disk_cache.h"
#include "frontend/cache/records.h"
#include "frontend/cache/result_cache.h"
#include "frontend/cache/variant_budget.h"
#include "ir/fragment/fragment_allocator.h"

namespace spvmix {
class TimeTrace;
}

namespace spvmix::frontend {

/// Counts the objects that pass through it for as long as they live.
class LiveCounter {
public:
    template <class T>
    std::shared_ptr<const T> track(std::shared_ptr<const T> object) const {
        ++*count_;
        const T* address = object.get();
        return {address, [object = std::move(object), count = count_](const T*) mutable {
                    object.reset();
                    --*count;
                }};
    }

    size_t count() const { return *count_; }

private:
    std::shared_ptr<std::atomic<size_t>> count_ = std::make_shared<std::atomic<size_t>>(0);
};

struct CompileCache {
    explicit CompileCache(const LibraryOptions& options);

    bool debugInfo = false;
    BufferLayout layout = BufferLayout::Direct3D;
    uint32_t threads = 0;
    TimeTrace* trace = nullptr;
    std::unique_ptr<DiskCache> cache;  // May be null.

    ir::FragmentAllocator allocator;
    ResultCache<FileSummary> outlines;
    ResultCache<InterfaceRecord> interfaces;
    ResultCache<FragmentRecord> fragments;
    VariantBudget variants;

    std::atomic<size_t> parses = 0;
    std::atomic<size_t> compiles = 0;
    std::atomic<size_t> cacheHits = 0;
    LiveCounter liveParses;
    LiveCounter liveFragments;

    template <class Visit>
    void forEachCache(const Visit& visit) {
        visit(outlines);
        visit(interfaces);
        visit(fragments);
    }
};

}  // namespace spvmix::frontend
