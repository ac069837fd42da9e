// A large composition outgrows the processor's cache, and each pass then waits for a fragment or function, and after
// that for its small tables. Asking for them together, and a step or two ahead, lets those waits overlap.
//
// GCC drops a call to a function that does nothing but prefetch, so all of these are inlined by force.
#pragma once

#include "mixer/state/linked.h"

namespace spvmix::mixer {

/// How far a loop over mixins looks ahead.
inline constexpr size_t kStepsAhead = 4;
inline constexpr size_t kLineBytes = 64;

[[gnu::always_inline]] inline void prefetchLine([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

/// The start of each table's items.
template <class... Tables>
[[gnu::always_inline]] inline void prefetch(const Tables&... tables) {
    (prefetchLine(tables.data()), ...);
}

template <class T>
[[gnu::always_inline]] inline void prefetchWhole(const T& object) {
#pragma GCC unroll 8
    for (size_t at = 0; at < sizeof(T); at += kLineBytes) prefetchLine(reinterpret_cast<const char*>(&object) + at);
}

[[gnu::always_inline]] inline void prefetchBetween(const void* first, const void* end) {
    for (auto at = reinterpret_cast<uintptr_t>(first); at < reinterpret_cast<uintptr_t>(end); at += kLineBytes)
        prefetchLine(reinterpret_cast<const void*>(at));
}

/// For a cold link: all that the passes read of a fragment but its functions' tables.
[[gnu::always_inline]] inline void prefetchDeclarations(const ir::Fragment& fragment) {
    // In a slab, a fragment's own tables follow it, and end with the functions.
    if (fragment.functions.get_allocator().arena)
        prefetchBetween(&fragment, fragment.functions.data() + fragment.functions.size());
    prefetchBetween(fragment.variables.data(), fragment.variables.data() + fragment.variables.size());
}

/// For a cold link: the tables of a function, which follow each other in a slab.
[[gnu::always_inline]] inline void prefetchTables(const ir::Function& code) {
    if (code.regions.get_allocator().arena)
        prefetchBetween(code.regions.data(), code.relocations.data() + code.relocations.size());
}

/// Prefetches for a pass that goes down the calls, and reads each function's regions and one more `table`.
template <class Table>
[[gnu::always_inline]] inline void prefetchAfter(const LinkedFunction& function, Table ir::Function::*table) {
    const LinkedFunction* next = function.next;
    if (!next) return;
    prefetch(next->code->regions, next->code->*table);
    if (next->next) prefetchWhole(*next->next->code);
}

/// Prefetches for the binder: an override mostly calls the one before it.
[[gnu::always_inline]] inline void prefetchBefore(const Override& method) {
    const Override* next = method.previous;
    if (!next || !next->code) return;
    prefetch(next->code->regions, next->code->symbols, next->entry->fragment->methods);
    if (next->previous && next->previous->code) prefetchWhole(*next->previous->code);
}

/// Prefetches for the copier, which comes back up the calls. Either argument may be null.
[[gnu::always_inline]] inline void prefetchToCopy(const LinkedFunction* next, const LinkedFunction* afterNext) {
    if (!next) return;
    const ir::Function& code = *next->code;
    prefetch(code.globals, next->entry->fragment->globals, code.regions, code.symbols, code.steps, code.words,
             code.relocations);
    if (!afterNext) return;
    prefetchWhole(*afterNext->code);
    prefetchLine(&afterNext->entry->fragment->globals);
}

}  // namespace spvmix::mixer
