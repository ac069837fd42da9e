// Frozen fragments lie side by side, and neither they nor their copies depend on the life of another.
#include "ir/fragment/fragment_allocator.h"

#include <doctest/doctest.h>

#include <algorithm>

namespace spvmix::ir {
namespace {

Fragment withWords(size_t count, uint32_t word) {
    Fragment fragment;
    Function& function = fragment.functions.emplace_back();
    function.words.assign(count, word);
    function.symbols.push_back({.name = "a name that is too long to lie inside its string"});
    return fragment;
}

bool hasWords(const Fragment& fragment, ptrdiff_t count, uint32_t word) {
    const Function& function = fragment.functions.at(0);
    return std::ssize(function.words) == count && std::ranges::count(function.words, word) == count &&
           function.symbols.at(0).name.ends_with("its string");
}

}  // namespace

TEST_CASE("small fragments follow each other, whatever large one comes between") {
    FragmentAllocator allocator;
    const auto first = allocator.compact(withWords(10, 1));
    const auto large = allocator.compact(withWords(FragmentAllocator::kSlabBytes, 2));
    const auto second = allocator.compact(withWords(10, 3));
    CHECK(static_cast<const void*>(first->functions[0].words.data() + 10) == second.get());
    CHECK(hasWords(*large, FragmentAllocator::kSlabBytes, 2));
}

TEST_CASE("frozen fragments outlive their neighbours and the freezer, and copies outlive them all") {
    std::vector<std::shared_ptr<const Fragment>> kept;
    {
        FragmentAllocator allocator;
        for (uint32_t i = 0; i < 700; ++i) {
            auto fragment = allocator.compact(withWords(i, i));
            if (i % 7 == 0) kept.push_back(std::move(fragment));
        }
    }
    for (uint32_t i = 0; i < 700; i += 7) CHECK(hasWords(*kept[i / 7], i, i));

    Fragment copy = *kept[1];
    kept.clear();
    CHECK(copy.functions[0].words.get_allocator().arena == nullptr);
    copy.functions[0].words.push_back(7);
    CHECK(hasWords(copy, 8, 7));
}

}  // namespace spvmix::ir
