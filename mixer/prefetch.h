// A large composition outgrows the processor's cache, and each pass then waits for a fragment or function, and after
// that for its small tables. Asking for them together, and a step or two ahead, lets those waits overlap.
#pragma once

#include <cstddef>

namespace spvmix::mixer {

inline void prefetchLine([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

/// The start of each table's items.
template <class... Tables>
void prefetch(const Tables&... tables) {
    (prefetchLine(tables.data()), ...);
}

template <class T>
void prefetchWhole(const T& object) {
    constexpr size_t kLineBytes = 64;
#pragma GCC unroll 8
    for (size_t at = 0; at < sizeof(T); at += kLineBytes) prefetchLine(reinterpret_cast<const char*>(&object) + at);
}

}  // namespace spvmix::mixer
