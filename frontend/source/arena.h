// Memory that is handed out piece by piece and freed all at once. No destructor is ever run.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace spvmix::frontend {

class Arena {
public:
    template <class T>
    T* make(const T& value) {
        return new (allocate(sizeof(T))) T(value);
    }

    template <class T>
    const T* copy(std::span<const T> items) {
        if (items.empty()) return nullptr;
        T* target = static_cast<T*>(allocate(items.size_bytes()));
        std::uninitialized_copy(items.begin(), items.end(), target);
        return target;
    }

    std::string_view copy(std::string_view text) { return {copy(std::span<const char>(text)), text.size()}; }

private:
    void* allocate(size_t size);

    std::vector<std::unique_ptr<std::byte[]>> blocks_;
    size_t blockSize_ = 0;
    size_t used_ = 0;
};

}  // namespace spvmix::frontend
