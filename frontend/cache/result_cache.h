// Carries work over from one version of the sources to the next. For each subject (a file, an instantiation) a shelf
// holds what each set of macros last used. An edit therefore replaces what it outdates, and nothing piles up.
#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/hash.h"

namespace spvmix::frontend {

/// Any number of threads may use it.
template <class Item>
class ResultCache {
public:
    using ItemPtr = std::shared_ptr<const Item>;

    /// Who puts an item there.
    struct User {
        ir::Hash macros = 0;
        uint64_t version = 0;
    };

    /// Whoever makes an item for `subject` holds this, so that two threads never make the same one.
    std::shared_ptr<std::mutex> workLock(ir::Hash subject) {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<std::mutex>& work = places_[subject].work;
        if (!work) work = std::make_shared<std::mutex>();
        return work;
    }

    /// Each may or may not still be valid.
    std::vector<ItemPtr> items(ir::Hash subject) const {
        const std::lock_guard lock(mutex_);
        std::vector<ItemPtr> found;
        const auto place = places_.find(subject);
        if (place == places_.end()) return found;
        for (const Entry& entry : place->second.entries) {
            if (std::find(found.begin(), found.end(), entry.item) == found.end()) found.push_back(entry.item);
        }
        return found;
    }

    void put(ir::Hash subject, const std::string& path, const User& user, ItemPtr item) {
        const std::lock_guard lock(mutex_);
        Place& place = places_[subject];
        place.path = path;
        for (Entry& entry : place.entries) {
            if (entry.user.macros != user.macros) continue;
            // A link that is still on an old version must not displace newer work.
            if (entry.user.version > user.version) return;
            entry.user = user;
            entry.item.swap(item);
            return;
        }
        place.entries.push_back({user, std::move(item)});
    }

    void dropFile(const std::string& path) {
        const std::lock_guard lock(mutex_);
        std::erase_if(places_, [&](const auto& place) { return place.second.path == path; });
    }

    void dropUnusedSince(uint64_t version) {
        const std::lock_guard lock(mutex_);
        for (auto& [subject, place] : places_) {
            std::erase_if(place.entries, [&](const Entry& entry) { return entry.user.version < version; });
        }
        std::erase_if(places_, [](const auto& place) {
            return place.second.entries.empty() && place.second.work.use_count() <= 1;
        });
    }

private:
    struct Entry {
        User user;
        ItemPtr item;
    };

    struct Place {
        std::string path;
        std::shared_ptr<std::mutex> work;
        std::vector<Entry> entries;
    };

    mutable std::mutex mutex_;
    std::unordered_map<ir::Hash, Place> places_;
};

}  // namespace spvmix::frontend
