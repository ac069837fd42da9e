#include "ir/fragment/fragment_allocator.h"

namespace spvmix::ir {
namespace {

/// Visits a fragment's tables in the order in which a link reads them.
template <class Visit>
void forEachTable(Fragment& fragment, const Visit& visit) {
    visit(fragment.classes, fragment.bases, fragment.methods, fragment.globals, fragment.functions);
    for (Function& function : fragment.functions) {
        visit(function.regions, function.symbols, function.symbolArguments, function.uses, function.globals,
              function.steps, function.words, function.relocations);
    }
}

size_t frozenBytes(Fragment& fragment) {
    size_t bytes = Arena::bytesFor<Fragment>(1);
    forEachTable(fragment,
                 [&]<class... T>(const Table<T>&... tables) { bytes += (Arena::bytesFor<T>(tables.size()) + ...); });
    return bytes;
}

}  // namespace

std::shared_ptr<Arena> FragmentAllocator::slabWithRoom(size_t bytes) {
    if (bytes > room_) {
        if (bytes > kSlabBytes / 4) return std::make_shared<Arena>(bytes);
        slab_ = std::make_shared<Arena>(kSlabBytes);
        room_ = kSlabBytes;
    }
    room_ -= bytes;
    return slab_;
}

std::shared_ptr<const Fragment> FragmentAllocator::compact(Fragment fragment) {
    const size_t bytes = frozenBytes(fragment);
    const std::lock_guard lock(mutex_);
    const std::shared_ptr<Arena> slab = slabWithRoom(bytes);
    std::shared_ptr<Fragment> frozen(new (slab->storageFor<Fragment>(1)) Fragment(std::move(fragment)),
                                     [slab](Fragment* dead) { std::destroy_at(dead); });
    forEachTable(*frozen, [&](auto&... tables) { (moveInto(*slab, tables), ...); });
    return frozen;
}

}  // namespace spvmix::ir
