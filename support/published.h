// Two containers that are read far more often than written. Their readers take no lock and never wait.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "support/hash.h"

namespace spvmix::ir {

/// Maps well-mixed hashes to pointers. Entries are never changed or removed.
template <class Value>
class PublishedTable {
public:
    PublishedTable() { grow(256); }

    const Value* find(Hash key) const {
        const Cells& cells = *current_.load(std::memory_order_acquire);
        for (size_t at = key;; ++at) {
            const Cell& cell = cells[at & (cells.size() - 1)];
            const Value* value = cell.value.load(std::memory_order_acquire);
            if (!value || cell.key == key) return value;
        }
    }

    void insert(Hash key, const Value* value) {
        const std::lock_guard lock(mutex_);
        if (find(key)) return;
        if (++count_ * 2 > generations_.back()->size()) grow(generations_.back()->size() * 4);
        place(*generations_.back(), key, value);
    }

private:
    struct Cell {
        Hash key = 0;  // Written before `value`, and read only once that is set.
        std::atomic<const Value*> value = nullptr;
    };
    using Cells = std::vector<Cell>;

    static void place(Cells& cells, Hash key, const Value* value) {
        size_t at = key & (cells.size() - 1);
        while (cells[at].value.load(std::memory_order_relaxed)) at = (at + 1) & (cells.size() - 1);
        cells[at].key = key;
        cells[at].value.store(value, std::memory_order_release);
    }

    void grow(size_t capacity) {
        auto larger = std::make_unique<Cells>(capacity);
        if (!generations_.empty()) {
            for (const Cell& cell : *generations_.back()) {
                if (const Value* value = cell.value.load(std::memory_order_relaxed)) place(*larger, cell.key, value);
            }
        }
        generations_.push_back(std::move(larger));
        current_.store(generations_.back().get(), std::memory_order_release);
    }

    std::atomic<const Cells*> current_ = nullptr;
    std::mutex mutex_;
    size_t count_ = 0;
    std::vector<std::unique_ptr<Cells>> generations_;  // Readers may still be in the outgrown ones.
};

/// Unlike std::atomic<std::shared_ptr>, which spins on a lock, it makes only the writer wait. Threads are spread over
/// lanes with counts of their own, since one count would travel between their cores at every load.
template <class Value>
class PublishedPointer {
public:
    using Pointer = std::shared_ptr<const Value>;

    Pointer load() const {
        const Lane& lane = lanes_[combine(0, std::hash<std::thread::id>()(std::this_thread::get_id())) % kLaneCount];
        ++lane.readers;
        const Share* share = lane.current.load();
        Pointer copy = share ? Pointer(share->shared_from_this(), share->value.get()) : nullptr;
        --lane.readers;
        return copy;
    }

    /// Replaces the value. Only one thread at a time may call this. Until it returns, some threads may load the old
    /// value after others loaded the new.
    void store(const Pointer& value) {
        for (Lane& lane : lanes_) {
            std::shared_ptr<const Share> next = value ? std::make_shared<Share>(value) : nullptr;
            lane.current.store(next.get());
            while (lane.readers.load() != 0) std::this_thread::yield();
            lane.owner = std::move(next);
        }
    }

private:
    static constexpr size_t kLaneCount = 32;

    struct alignas(64) Share : std::enable_shared_from_this<Share> {
        explicit Share(Pointer shared) : value(std::move(shared)) {}
        Pointer value;
    };

    struct alignas(64) Lane {
        mutable std::atomic<uint32_t> readers = 0;
        std::atomic<const Share*> current = nullptr;
        std::shared_ptr<const Share> owner;
    };

    std::array<Lane, kLaneCount> lanes_;
};

}  // namespace spvmix::ir
