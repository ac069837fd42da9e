#include <spvmix/internal/change_tracker.h>

#include <set>

#include "ir/reflection/same_program.h"
#include "support/errors.h"

namespace spvmix::tools {

Result<Program> SnapshotLinker::link(const std::string& input, const Composition& composition,
                                     const LoadOptions& loadOptions, const LinkStep& step) {
    Result<Composition> root = guarded<Composition>([&] {
        auto known = sourcesByInput_.find(input);
        if (known == sourcesByInput_.end())
            known = sourcesByInput_.emplace(input, sources_.searchingFirst(input)).first;
        current_ = known->second;
        return input.empty() ? current_.expandEffects(composition, loadOptions) : current_.load(input, loadOptions);
    });
    if (!root) return {.diagnostics = std::move(root.diagnostics)};
    Result<Program> linked = step(mixer_, *root);
    linked.diagnostics.insert(linked.diagnostics.begin(), root.diagnostics.begin(), root.diagnostics.end());
    return linked;
}

bool LatestLink::replace(Result<Program> outcome) {
    const Result<Program> before = std::exchange(outcome_, std::move(outcome));
    if (before && outcome_) return !ir::isSame(*before, *outcome_);
    return before || outcome_ || toText(before.diagnostics) != toText(outcome_.diagnostics);
}

void ChangeTracker::settle(std::span<PendingChange* const> changes) {
    ++lastGroup_;
    std::set<uint64_t> joining;
    for (const PendingChange* change : changes) {
        if (change->isTouched && change->isHeld()) joining.insert(change->group);
    }
    std::set<uint64_t> faulty;
    for (PendingChange* change : changes) {
        if (change->isTouched || joining.contains(change->group)) change->group = lastGroup_;
        if (change->isAtFault) faulty.insert(change->group);
    }
    for (PendingChange* change : changes) {
        if (!faulty.contains(change->group)) change->group = 0;
    }
}

}  // namespace spvmix::tools
