#include "frontend/source/arena.h"

#include <algorithm>

namespace spvmix::frontend {

void* Arena::allocate(size_t size) {
    // Most shaders are a few lines long, so blocks start small.
    constexpr size_t kAlignment = 8, kFirstBlock = 1024, kLargestBlock = 16384;
    size = (size + kAlignment - 1) & ~(kAlignment - 1);
    if (used_ + size > blockSize_) {
        blockSize_ = std::max(size, std::clamp(blockSize_ * 2, kFirstBlock, kLargestBlock));
        blocks_.emplace_back(new std::byte[blockSize_]);
        used_ = 0;
    }
    used_ += size;
    return blocks_.back().get() + used_ - size;
}

}  // namespace spvmix::frontend
