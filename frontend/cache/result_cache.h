// Caches parse and compile results across source snapshots, with one entry per subject (a file, an instantiation) and
// set of macros. A new result replaces the old entry, so edits do not grow the cache. Entries may be stale: callers
// validate them. A look-up takes the same time however many sets of macros the subject has been used with.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/hash.h"

namespace spvmix::frontend {

/// Who puts an item into a cache, and when.
struct CacheUser {
    ir::Hash macros = 0;
    uint64_t version = 0;
    uint64_t period = 0;  // Of the `VariantBudget`.
};

/// Any number of threads may use it.
template <class Item>
class ResultCache {
public:
    using ItemPtr = std::shared_ptr<const Item>;

    /// Whoever makes an item for `subject` holds this, so that two threads never make the same one.
    std::shared_ptr<std::mutex> workLock(ir::Hash subject) {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<std::mutex>& work = places_[subject].work;
        if (!work) work = std::make_shared<std::mutex>();
        return work;
    }

    /// The items most likely to be valid: the one last used with `macros`, then the latest few with each of `tags`.
    std::vector<ItemPtr> items(ir::Hash subject, ir::Hash macros, std::initializer_list<ir::Hash> tags) const {
        std::vector<ItemPtr> found;
        const std::lock_guard lock(mutex_);
        const auto place = places_.find(subject);
        if (place == places_.end()) return found;
        const auto entry = place->second.entries.find(macros);
        if (entry != place->second.entries.end()) found.push_back(entry->second.item);
        for (const ir::Hash tag : tags) {
            const auto tagged = place->second.latestByTag.find(tag);
            if (tagged == place->second.latestByTag.end()) continue;
            for (const std::weak_ptr<const Item>& each : tagged->second) {
                const auto isEach = [&](const ItemPtr& item) {
                    return !each.owner_before(item) && !item.owner_before(each);
                };
                if (std::any_of(found.begin(), found.end(), isEach)) continue;
                if (ItemPtr item = each.lock()) found.push_back(std::move(item));
            }
        }
        return found;
    }

    /// Under `tags`, users of other macros can find it.
    void put(ir::Hash subject, const std::string& path, const CacheUser& user, std::initializer_list<ir::Hash> tags,
             ItemPtr item) {
        const std::lock_guard lock(mutex_);
        Place& place = places_[subject];
        place.path = path;
        Entry& entry = place.entries[user.macros];
        // A link that is still on an old snapshot must not displace newer work.
        if (entry.user.version > user.version) return;
        for (const ir::Hash tag : tags) {
            std::vector<std::weak_ptr<const Item>>& latest = place.latestByTag[tag];
            const auto isItem = [&](const auto& other) {
                return !other.owner_before(item) && !item.owner_before(other);
            };
            if (!latest.empty() && isItem(latest.front())) continue;
            std::erase_if(latest, [&](const auto& other) { return other.expired() || isItem(other); });
            if (latest.size() == kItemsPerTag) latest.pop_back();
            latest.insert(latest.begin(), item);
        }
        entry.user = user;
        entry.item.swap(item);
    }

    void dropFile(const std::string& path) {
        const std::lock_guard lock(mutex_);
        std::erase_if(places_, [&](const auto& place) { return place.second.path == path; });
    }

    /// Drops what was last used before `version`, or before `period`.
    void dropUnusedSince(uint64_t version, uint64_t period = 0) {
        const std::lock_guard lock(mutex_);
        for (auto& [subject, place] : places_) {
            std::erase_if(place.entries, [&](const auto& entry) {
                return entry.second.user.version < version || entry.second.user.period < period;
            });
            std::erase_if(place.latestByTag, [](const auto& tagged) {
                return std::all_of(tagged.second.begin(), tagged.second.end(),
                                   [](const auto& item) { return item.expired(); });
            });
        }
        std::erase_if(places_, [](const auto& place) {
            return place.second.entries.empty() && place.second.work.use_count() <= 1;
        });
    }

private:
    static constexpr size_t kItemsPerTag = 16;

    struct Entry {
        CacheUser user;
        ItemPtr item;
    };

    struct Place {
        std::string path;
        std::shared_ptr<std::mutex> work;
        std::unordered_map<ir::Hash, Entry> entries;  // By macros.
        std::unordered_map<ir::Hash, std::vector<std::weak_ptr<const Item>>> latestByTag;
    };

    mutable std::mutex mutex_;
    std::unordered_map<ir::Hash, Place> places_;
};

}  // namespace spvmix::frontend
