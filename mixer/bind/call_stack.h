// The calls that lead to the function at hand. A chain of overrides nests as deep as it is long, and what each level
// leaves here and on the processor's stack is most of the memory that a large link touches. So sites are worked out
// only for a report, and the recursive passes keep their reports and rare work out of line.
#pragma once

#include <spvmix/diagnostic.h>

#include "mixer/state/linked.h"
#include "support/arena.h"

namespace spvmix::mixer {

struct Link;

class CallStack {
public:
    explicit CallStack(ir::Arena& arena) : calls_(arena, 256) {}

    /// Sets the place from which the outermost function is called.
    void startAt(Site site) { start_ = site; }
    /// `call` is a symbol of the innermost function, or null if there is none yet.
    void push(const LinkedFunction& callee, const ir::Symbol* call) { calls_.push({&callee, call}); }
    void pop() { calls_.pop(); }
    size_t depth() const { return calls_.size(); }
    /// The function that many levels out from the innermost, or null.
    const LinkedFunction* outward(size_t levels) const {
        return levels < calls_.size() ? calls_[calls_.size() - 1 - levels].callee : nullptr;
    }

    /// The place from which the innermost function is called.
    Site lastSite() const { return siteOf(calls_.size() - 1); }
    /// A note for each of the innermost calls, up to the call of `outermost` if that is given.
    std::vector<Note> describe(Link& link, const LinkedFunction* outermost = nullptr) const;

private:
    struct Call {
        const LinkedFunction* callee;
        const ir::Symbol* symbol;
    };

    Site siteOf(size_t level) const {
        return level == 0 ? start_ : Site{calls_[level - 1].callee->entry, calls_[level].symbol->location};
    }

    ir::ArenaVector<Call> calls_;
    Site start_;
};

}  // namespace spvmix::mixer
