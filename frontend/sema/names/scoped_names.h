// Names in nested blocks, where an inner one hides an outer one.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/range.h"

namespace spvmix::frontend::sema {

template <class T>
class ScopedNames {
public:
    /// The names added while it lives are forgotten with it.
    class Block {
    public:
        explicit Block(ScopedNames& names) : names_(names), outerStart_(names.start_) {
            names.start_ = names.entries_.size();
        }
        Block(const Block&) = delete;
        Block& operator=(const Block&) = delete;
        ~Block() {
            for (; names_.entries_.size() > names_.start_; names_.entries_.pop_back()) {
                *names_.entries_.back().latest = names_.entries_.back().hidden;
            }
            names_.start_ = outerStart_;
        }

    private:
        ScopedNames& names_;
        size_t outerStart_;
    };

    void add(std::string_view name, T meaning) {
        uint32_t& latest = latest_.try_emplace(name, ir::kNone).first->second;
        entries_.push_back({name, &latest, latest, std::move(meaning)});
        latest = static_cast<uint32_t>(entries_.size() - 1);
    }

    /// Valid until the next name is added.
    T* find(std::string_view name) { return findFrom(name, 0); }
    T* findInInnermostBlock(std::string_view name) { return findFrom(name, start_); }

    /// From the outermost to the innermost.
    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const Entry& entry : entries_) visit(entry.name, entry.meaning);
    }

    void collectNames(std::vector<std::string_view>& names) const {
        for (const Entry& entry : entries_) names.push_back(entry.name);
    }

private:
    struct Entry {
        std::string_view name;
        uint32_t* latest;
        uint32_t hidden;
        T meaning;
    };

    T* findFrom(std::string_view name, size_t first) {
        const auto found = latest_.find(name);
        if (found == latest_.end() || found->second == ir::kNone || found->second < first) return nullptr;
        return &entries_[found->second].meaning;
    }

    std::unordered_map<std::string_view, uint32_t> latest_;
    std::vector<Entry> entries_;
    size_t start_ = 0;
};

}  // namespace spvmix::frontend::sema
