#include "runtime/vulkan/uniform_ring.h"

namespace spvmix::runtime {

UniformRing::Chunk UniformRing::take() {
    constexpr size_t kFirstSize = size_t{4} * kChunkSize;
    constexpr size_t kLargestSize = size_t{1} << 30;
    const std::lock_guard lock(mutex_);
    if (free_.empty()) {
        const size_t size = buffer_ ? 2 * buffer_->bytes.size() : kFirstSize;
        if (size > kLargestSize) fail(codes::kDeviceLimit, "the frames in flight have more than 1 GiB of uniforms");
        buffer_ = createBuffer(gpu_, size);
        for (size_t end = size; end != 0; end -= kChunkSize) free_.push_back(static_cast<uint32_t>(end - kChunkSize));
    }
    Chunk chunk{buffer_, free_.back()};
    free_.pop_back();
    return chunk;
}

void UniformRing::giveBack(std::span<const Chunk> chunks) {
    const std::lock_guard lock(mutex_);
    for (const Chunk& chunk : chunks) {
        if (chunk.buffer == buffer_) free_.push_back(chunk.offset);
    }
}

void UniformWriter::reset() {
    ring_.giveBack(chunks_);
    chunks_.clear();
    mapped_ = nullptr;
    next_ = end_ = 0;
}

bool UniformWriter::advance() {
    const UniformRing::Chunk& chunk = chunks_.emplace_back(ring_.take());
    next_ = chunk.offset;
    end_ = next_ + UniformRing::kChunkSize;
    return std::exchange(mapped_, chunk.buffer->bytes.data()) != chunk.buffer->bytes.data();
}

}  // namespace spvmix::runtime
