// A list that grows at its end and never moves an item, so references to items stay valid.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace spvmix::ir {

template <class T>
class StableVector {
public:
    T& add(T item) {
        if (size_++ % kChunkSize == 0) chunks_.emplace_back().reserve(kChunkSize);
        return chunks_.back().emplace_back(std::move(item));
    }

    uint32_t size() const { return size_; }
    T& operator[](uint32_t index) { return chunks_[index / kChunkSize][index % kChunkSize]; }
    const T& operator[](uint32_t index) const { return chunks_[index / kChunkSize][index % kChunkSize]; }

private:
    static constexpr uint32_t kChunkSize = 32;

    std::vector<std::vector<T>> chunks_;
    uint32_t size_ = 0;
};

}  // namespace spvmix::ir
