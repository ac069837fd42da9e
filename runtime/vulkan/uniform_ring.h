// Where constant buffers go when they are bound. All frames write to one Vulkan buffer, so a descriptor set that points
// to it serves every frame, and only its dynamic offsets change.
#pragma once

#include <cstring>

#include "runtime/vulkan/buffer.h"

namespace spvmix::runtime {

/// Lends chunks of the buffer to frames. When all are lent, a buffer of twice the size takes its place.
class UniformRing {
public:
    static constexpr uint32_t kChunkSize = 256U << 10;

    struct Chunk {
        BufferRef buffer;
        uint32_t offset = 0;
    };

    explicit UniformRing(GpuRef gpu) : gpu_(std::move(gpu)) {}

    Chunk take();
    void giveBack(std::span<const Chunk> chunks);

private:
    GpuRef gpu_;
    std::mutex mutex_;
    BufferRef buffer_;
    std::vector<uint32_t> free_;
};

/// One frame's chunks.
class UniformWriter {
public:
    UniformWriter(UniformRing& ring, const Gpu& gpu)
        : ring_(ring), alignment_(static_cast<uint32_t>(gpu.properties.limits.minUniformBufferOffsetAlignment)) {}
    UniformWriter(const UniformWriter&) = delete;
    UniformWriter& operator=(const UniformWriter&) = delete;
    ~UniformWriter() { reset(); }

    /// Gives every chunk back.
    void reset();

    bool hasRoomFor(uint32_t size) const { return size <= end_ - next_; }
    /// Goes on to an empty chunk. Returns whether that lies in another buffer, to which earlier offsets do not apply.
    bool advance();
    const BufferRef& buffer() const { return chunks_.back().buffer; }

    /// Returns the offset of the copy. There must be room for it, rounded up to the device's alignment.
    uint32_t write(std::span<const std::byte> bytes) {
        constexpr size_t kRegister = 16, kFewRegisters = 8 * kRegister;
        std::byte* const place = mapped_ + next_;
        // The registers were stored a moment ago. Wider loads, as memcpy makes, would wait for those stores.
        if (bytes.size() <= kFewRegisters && bytes.size() % kRegister == 0) {
            for (size_t at = 0; at < bytes.size(); at += kRegister) std::memcpy(place + at, &bytes[at], kRegister);
        } else {
            std::memcpy(place, bytes.data(), bytes.size());
        }
        return std::exchange(next_, (next_ + countOf(bytes) + alignment_ - 1) & ~(alignment_ - 1));
    }

private:
    UniformRing& ring_;
    uint32_t alignment_;
    std::vector<UniformRing::Chunk> chunks_;
    std::byte* mapped_ = nullptr;
    uint32_t next_ = 0;
    uint32_t end_ = 0;
};

}  // namespace spvmix::runtime
