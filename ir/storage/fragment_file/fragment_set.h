// Serves links from fragments that were compiled earlier. Macros can make several fragments of one shader; a request
// gets the one that saw the same macros and was checked against the interfaces that those macros give.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "ir/fragment/snapshot.h"
#include "support/published.h"

namespace spvmix::ir {

/// The fragments of one folder or pack.
struct FragmentCatalogue {
    FragmentCatalogue(std::vector<std::shared_ptr<const Fragment>> fragments, std::string name);

    std::string origin;  // Names it in errors.
    size_t size;
    std::unordered_map<Hash, std::vector<std::shared_ptr<const Fragment>>> variantsByKey;
    std::unordered_map<Hash, const Fragment*> samplesByName;  // Any one, for its generic parameters. Also by file name.
};

class FragmentSet final : public FragmentSnapshot {
public:
    explicit FragmentSet(std::shared_ptr<const FragmentCatalogue> catalogue) : catalogue_(std::move(catalogue)) {}

    const ResolvedFragment* find(const FragmentRequest& request, Diagnostics& errors) const override;
    std::string sourceLine(std::string_view file, uint32_t line) const override;

    /// Whether later links should get a new set. It remembers every answer for every set of macros, and a host can
    /// go on making up new ones.
    bool isFull() const;

private:
    class Search;

    struct Choice : ResolvedFragment {
        uint32_t chainLength = 0;  // Of the bases below it.
    };

    const ResolvedFragment* resolve(const FragmentRequest& request, const Fragment& sample, Diagnostics& errors) const;
    Diagnostic unknownShader(std::string_view name) const;

    std::shared_ptr<const FragmentCatalogue> catalogue_;
    mutable PublishedTable<ResolvedFragment> answers_;  // By name, arguments as written, and macros.
    mutable std::atomic<size_t> remembered_ = 0;        // Answers and choices.
    mutable std::mutex mutex_;                          // For the rest.
    mutable std::unordered_map<Hash, const Choice*> choices_;
    mutable std::deque<Choice> resolved_;
};

}  // namespace spvmix::ir
