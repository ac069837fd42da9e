// Serves links from fragments that were compiled earlier. Macros can make several fragments of one shader; a request
// gets the one that saw the same macros and was checked against the interfaces that those macros give.
#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "ir/fragment/snapshot.h"
#include "support/published.h"

namespace spvmix::ir {

class FragmentSet final : public FragmentSnapshot {
public:
    /// `origin` names the set in errors.
    FragmentSet(std::vector<std::shared_ptr<const Fragment>> fragments, std::string origin);

    const ResolvedFragment* find(const FragmentRequest& request, Diagnostics& errors) const override;
    std::string sourceLine(std::string_view file, uint32_t line) const override;

private:
    class Search;
    using Variants = std::vector<std::shared_ptr<const Fragment>>;

    const ResolvedFragment* resolve(const FragmentRequest& request, const Fragment& sample, Diagnostics& errors) const;
    Diagnostic unknownShader(std::string_view name) const;

    std::string origin_;
    std::unordered_map<Hash, Variants> variantsByKey_;
    std::unordered_map<Hash, const Fragment*> samplesByName_;  // Any one, for its generic parameters.

    mutable PublishedTable<ResolvedFragment> answers_;  // By name, arguments as written, and macros.
    mutable std::mutex mutex_;                          // For the rest.
    mutable std::unordered_map<Hash, const ResolvedFragment*> choices_;
    mutable std::deque<ResolvedFragment> resolved_;
};

}  // namespace spvmix::ir
