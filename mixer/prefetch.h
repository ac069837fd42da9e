// A large composition outgrows the processor's cache, and each pass then waits for a fragment's small tables one after
// another. Asking for them together lets those waits overlap.
#pragma once

namespace spvmix::mixer {

template <class... Tables>
void prefetch([[maybe_unused]] const Tables&... tables) {
#if defined(__GNUC__)
    (__builtin_prefetch(tables.data()), ...);
#endif
}

}  // namespace spvmix::mixer
