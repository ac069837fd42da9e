// What all versions of one library share.
#pragma once

#include <atomic>

#include "frontend/library/disk_cache.h"
#include "frontend/library/records.h"
#include "frontend/library/shelf.h"
#include "ir/fragment/freezer.h"

namespace spvmix {
class TimeTrace;
}

namespace spvmix::frontend {

/// Counts the objects that pass through it for as long as they live.
class Census {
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

struct Store {
    explicit Store(const LibraryOptions& options);

    bool debugInfo = false;
    BufferLayout layout = BufferLayout::Direct3D;
    uint32_t threads = 0;
    TimeTrace* trace = nullptr;
    std::unique_ptr<DiskCache> cache;  // May be null.

    ir::Freezer freezer;
    Shelf<Outline> outlines;
    Shelf<InterfaceRecord> interfaces;
    Shelf<FragmentRecord> fragments;

    std::atomic<size_t> parses = 0;
    std::atomic<size_t> compiles = 0;
    std::atomic<size_t> cacheHits = 0;
    Census liveParses;
    Census liveFragments;

    template <class Visit>
    void forEachShelf(const Visit& visit) {
        visit(outlines);
        visit(interfaces);
        visit(fragments);
    }
};

}  // namespace spvmix::frontend
