// Replaces `operator new`, to count each thread's calls.
#include <cstdlib>
#include <new>

namespace spvmix::test {
namespace {

thread_local size_t allocations = 0;

}  // namespace

size_t allocationCount() {
    return allocations;
}

}  // namespace spvmix::test

[[gnu::noinline]] void* operator new(size_t bytes) {
    ++spvmix::test::allocations;
    if (void* memory = std::malloc(bytes)) return memory;
    throw std::bad_alloc();
}

[[gnu::noinline]] void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++spvmix::test::allocations;
    return std::malloc(bytes);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
    std::free(memory);
}
