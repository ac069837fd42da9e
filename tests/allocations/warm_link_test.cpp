// Guards the speed of a warm link by what can be counted. It replaces `operator new`, and so is a program of its own.
#include <doctest/doctest.h>
#include <spvmix/shader_library.h>
#include <spvmix/shader_mixer.h>

#include <atomic>
#include <cstdlib>
#include <functional>
#include <new>

#include "support/stack.h"

namespace {

std::atomic<size_t> allocationCount = 0;

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
    ++allocationCount;
    if (void* memory = std::malloc(bytes)) return memory;
    throw std::bad_alloc();
}

[[gnu::noinline]] void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    ++allocationCount;
    return std::malloc(bytes);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
    std::free(memory);
}

namespace spvmix {
namespace {

/// The block that holds the module and its reflection, and the count of its owners.
constexpr size_t kAllocationsPerLink = 2;

void checkWarmLinks(const Composition& composition, const ShaderLibrary& library, const LinkOptions& options) {
    const ShaderMixer mixer(library);
    // The first compiles, and the second gets scratch memory of the size that the first needed.
    for (int i = 0; i < 2; ++i) REQUIRE(mixer.link(composition, options));
    constexpr size_t kLinks = 10;
    const size_t before = allocationCount;
    size_t linked = 0;
    for (size_t i = 0; i < kLinks; ++i) linked += mixer.link(composition, options) ? 1 : 0;
    const size_t made = allocationCount - before;
    CHECK(linked == kLinks);
    CHECK(made == kLinks * kAllocationsPerLink);
}

TEST_CASE("a warm link allocates twice, on a small stack too") {
    ShaderLibrary library({.searchPaths = {SPVMIX_SOURCE_DIR "/samples/shaders"}});
    Result<Composition> material = library.load(SPVMIX_SOURCE_DIR "/samples/materials/pbr.json");
    REQUIRE(material);
    std::function<void()> checkAll = [&] {
        checkWarmLinks(*material, library, {});
        checkWarmLinks(Composition(*material).define("QUALITY", "2"), library, {.setPerGroup = true});
    };
    checkAll();
    ir::runOnThread(
        size_t{256} << 10, [](void* work) { (*static_cast<std::function<void()>*>(work))(); }, &checkAll);
}

}  // namespace
}  // namespace spvmix
