// Bump allocation for data that dies all at once, and the two containers that a link builds on it.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/hash.h"

namespace spvmix::ir {

/// Runs no destructors.
class Arena {
public:
    explicit Arena(size_t firstChunkBytes = 64 << 10) : nextChunkBytes_(firstChunkBytes) {}
    ~Arena();
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;

    /// Frees everything. If that took several chunks, the next use gets one that would have held it all.
    void reset();

    template <class T>
    static constexpr size_t bytesFor(size_t count) {
        static_assert(alignof(T) <= kAlignment);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
        return (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    }

    /// Allocates room for items that the caller will construct and destroy.
    template <class T>
    T* storageFor(size_t count) {
        const size_t bytes = bytesFor<T>(count);
        if (bytes > static_cast<size_t>(end_ - next_)) addChunk(bytes);
        return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
    }

    template <class T>
    T* uninitialised(size_t count) {
        static_assert(std::is_trivially_destructible_v<T>);
        return storageFor<T>(count);
    }

    template <class T>
    std::span<T> array(size_t count) {
        T* items = uninitialised<T>(count);
        for (size_t i = 0; i < count; ++i) new (items + i) T{};
        return {items, count};
    }

    template <class T>
    T* make(const T& value) {
        return new (uninitialised<T>(1)) T(value);
    }

    template <class T>
    std::span<T> copyOf(std::span<const T> items) {
        T* copy = uninitialised<T>(items.size());
        std::copy(items.begin(), items.end(), copy);
        return {copy, items.size()};
    }

    /// The copy is followed by a zero byte.
    std::string_view copyOf(std::string_view text) {
        if (text.empty()) return "";
        char* copy = uninitialised<char>(text.size() + 1);
        std::memcpy(copy, text.data(), text.size());
        copy[text.size()] = 0;
        return {copy, text.size()};
    }

private:
    static constexpr size_t kAlignment = 8;

    struct Chunk {
        Chunk* previous;
        size_t bytes;
    };

    void addChunk(size_t atLeast);
    void freeChunks();

    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
    Chunk* last_ = nullptr;
    size_t nextChunkBytes_;
};

/// A growing array in an arena.
template <class T>
class ArenaVector {
public:
    explicit ArenaVector(Arena& arena, size_t capacity = 16)
        : arena_(&arena), begin_(arena.uninitialised<T>(capacity)), end_(begin_), limit_(begin_ + capacity) {}

    /// Adds `count` items for the caller to set.
    T* extend(size_t count) {
        if (count > static_cast<size_t>(limit_ - end_)) [[unlikely]]
            grow(count);
        return std::exchange(end_, end_ + count);
    }
    T& push(T item) { return *new (extend(1)) T(item); }
    void append(std::span<const T> items) { std::copy(items.begin(), items.end(), extend(items.size())); }
    void pop() { --end_; }
    /// Drops the items from `end` on.
    void truncate(T* end) { end_ = end; }
    void clear() { end_ = begin_; }

    size_t size() const { return static_cast<size_t>(end_ - begin_); }
    bool empty() const { return end_ == begin_; }
    T* data() const { return begin_; }
    T* begin() const { return begin_; }
    T* end() const { return end_; }
    T& back() const { return end_[-1]; }
    T& operator[](size_t index) const {
        assert(index < size());
        return begin_[index];
    }
    std::span<T> span() const { return {begin_, end_}; }

private:
    [[gnu::noinline]] void grow(size_t more) {
        const size_t capacity = 2 * size() + more;
        T* moved = arena_->uninitialised<T>(capacity);
        end_ = std::copy(begin_, end_, moved);
        begin_ = moved;
        limit_ = moved + capacity;
    }

    Arena* arena_;
    T* begin_;
    T* end_;
    T* limit_;
};

/// Maps well-mixed hashes to pointers or ids, in an arena. A zero value means absent. It cannot be iterated, so
/// hashes never decide an order.
template <class Value>
class HashTable {
public:
    /// `capacity` is a power of two.
    HashTable(Arena& arena, size_t capacity) : arena_(&arena) { allocate(capacity); }

    Value find(Hash key) const { return cellFor(key).value; }

    /// Valid until the next call. If it is zero, the caller may set it.
    Value& operator[](Hash key) {
        Cell* cell = &cellFor(key);
        if (cell->value) return cell->value;
        if (room_-- == 0) [[unlikely]] {
            grow();
            cell = &cellFor(key);
        }
        cell->key = key;
        return cell->value;
    }

private:
    struct Cell {
        Hash key;
        Value value;
    };

    Cell& cellFor(Hash key) const {
        size_t at = key & mask_;
        while (cells_[at].value && cells_[at].key != key) at = (at + 1) & mask_;
        return cells_[at];
    }

    void allocate(size_t capacity) {
        cells_ = arena_->uninitialised<Cell>(capacity);
        std::memset(static_cast<void*>(cells_), 0, capacity * sizeof(Cell));
        mask_ = capacity - 1;
        room_ = capacity / 2;
    }

    [[gnu::noinline]] void grow() {
        const std::span<Cell> old(cells_, mask_ + 1);
        allocate(old.size() * 4);
        room_ -= old.size() / 2 + 1;
        for (const Cell& cell : old)
            if (cell.value) cellFor(cell.key) = cell;
    }

    Arena* arena_;
    Cell* cells_ = nullptr;
    size_t mask_ = 0;
    size_t room_ = 0;
};

}  // namespace spvmix::ir
