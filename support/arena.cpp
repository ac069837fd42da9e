#include "support/arena.h"

namespace spvmix::ir {

namespace {

// One freak use should not pin its memory for good.
constexpr size_t kMaxBytesKept = 32 << 20;

}  // namespace

Arena::~Arena() {
    freeChunks();
}

void Arena::reset() {
    if (!last_) return;
    if (!last_->previous && last_->bytes <= kMaxBytesKept) {
        next_ = reinterpret_cast<std::byte*>(last_ + 1);
        return;
    }
    size_t total = 0;
    for (const Chunk* chunk = last_; chunk; chunk = chunk->previous) total += chunk->bytes;
    freeChunks();
    nextChunkBytes_ = std::min(total, kMaxBytesKept);
}

void Arena::addChunk(size_t atLeast) {
    const size_t bytes = std::max(atLeast, nextChunkBytes_);
    last_ = new (::operator new(sizeof(Chunk) + bytes)) Chunk{last_, bytes};
    next_ = reinterpret_cast<std::byte*>(last_ + 1);
    end_ = next_ + bytes;
    nextChunkBytes_ = bytes + bytes / 2;
}

void Arena::freeChunks() {
    while (last_) ::operator delete(std::exchange(last_, last_->previous));
    next_ = end_ = nullptr;
}

}  // namespace spvmix::ir
