// A vector that is filled on the heap, and can then be moved into an arena to lie beside others.
#pragma once

#include <iterator>
#include <memory>
#include <vector>

#include "support/arena.h"

namespace spvmix::ir {

/// Unlike std::pmr's, it does not depend on a default resource, which the host may have replaced.
template <class T>
struct TableAllocator {
    // NOLINTBEGIN(readability-identifier-naming): the standard's names.
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    /// A copy may outlive the arena.
    TableAllocator select_on_container_copy_construction() const { return {}; }
    // NOLINTEND(readability-identifier-naming)

    TableAllocator() = default;
    explicit TableAllocator(Arena& home) : arena(&home) {}
    template <class Other>
    explicit TableAllocator(const TableAllocator<Other>& other) : arena(other.arena) {}

    T* allocate(size_t count) { return arena ? arena->storageFor<T>(count) : std::allocator<T>().allocate(count); }
    void deallocate(T* items, size_t count) {
        if (!arena) std::allocator<T>().deallocate(items, count);
    }
    bool operator==(const TableAllocator&) const = default;

    Arena* arena = nullptr;
};

template <class T>
using Table = std::vector<T, TableAllocator<T>>;

template <class T>
void moveInto(Arena& arena, Table<T>& table) {
    table = Table<T>(std::make_move_iterator(table.begin()), std::make_move_iterator(table.end()),
                     TableAllocator<T>(arena));
}

}  // namespace spvmix::ir
