// Shares equal objects for as long as anything uses them.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>

namespace spvmix::runtime {

template <class T>
class WeakCache {
public:
    template <class Make>
    std::shared_ptr<T> get(const std::string& key, Make&& make) {
        const std::lock_guard lock(mutex_);
        if (const auto found = entries_.find(key); found != entries_.end()) {
            if (std::shared_ptr<T> alive = found->second.lock()) return alive;
        }
        if (entries_.size() >= sweepAt_) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
            sweepAt_ = 2 * entries_.size() + 8;
        }
        std::shared_ptr<T> made = make();
        entries_[key] = made;
        return made;
    }

private:
    std::mutex mutex_;
    std::unordered_map<std::string, std::weak_ptr<T>> entries_;
    size_t sweepAt_ = 0;
};

/// The bytes of values that have no padding.
template <class... Values>
std::string keyOf(const Values&... values) {
    std::string key;
    (key.append(reinterpret_cast<const char*>(&values), std::span(&values, 1).size_bytes()), ...);
    return key;
}

}  // namespace spvmix::runtime
