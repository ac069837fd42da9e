#include "mixer/emit/order_statics.h"

#include "mixer/state/report.h"

namespace spvmix::mixer {

namespace {

/// Depth first, on a stack of its own, as a chain of statics can be as long as the program.
class StaticOrderer {
public:
    explicit StaticOrderer(StageEmitter& out) : out_(out), arena_(out.link.arena) {}

    void order() {
        std::sort(out_.initialised.begin(), out_.initialised.end(), inMergedOrder);
        for (size_t i = out_.initialised.size(); i-- > 0;) pending_.push({.variable = out_.initialised[i]});
        out_.initialised.clear();
        while (!pending_.empty()) {
            const Visit visit = pending_.back();
            pending_.pop();
            if (visit.function) {
                enter(*visit.function);
            } else if (visit.variable) {
                open(*visit.variable, visit.site);
            } else {
                close();
            }
        }
    }

private:
    enum Progress : uint8_t { kUnseen, kOpen, kDone };

    /// With neither pointer, the end of the innermost initialiser.
    struct Visit {
        LinkedVariable* variable = nullptr;
        const LinkedFunction* function = nullptr;
        Site site;
    };

    Progress& progressOf(const void* item) { return progress_[ir::combine(0, reinterpret_cast<uintptr_t>(item))]; }

    void open(LinkedVariable& variable, Site site) {
        Progress& progress = progressOf(&variable);
        if (progress == kOpen && open_.back() != &variable) reportCycle(variable, site);
        if (progress != kUnseen) return;
        progress = kOpen;
        open_.push(&variable);
        pending_.push({});
        pending_.push({.function = variable.initialiser});
    }

    void close() {
        progressOf(open_.back()) = kDone;
        if (open_.back()->emittedIn & out_.mask) out_.initialised.push(open_.back());
        open_.pop();
    }

    void enter(const LinkedFunction& function) {
        if (std::exchange(progressOf(&function), kDone) == kDone) return;
        const size_t first = pending_.size();
        listUses(function, function.code->regions[0], function.body);
        std::reverse(pending_.begin() + first, pending_.end());
    }

    void listUses(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound) {
        if (out_.link.stack.isLow()) return out_.link.stack.extend([&] { listUses(function, region, bound); });
        const ir::Function& code = *function.code;
        for (const ir::Use& use : region.uses.of(code.uses)) {
            if (use.access == ir::Access::Foreach) {
                for (const BoundRegion& copy : bound.copiesOf(use.target))
                    listUses(function, code.regions[use.target], copy);
                continue;
            }
            const Target target = bound.targets[use.target - region.symbols.first];
            if (ir::isCall(use.access)) {
                pending_.push({.function = target.function});
            } else if (target.variable->initialiser) {
                pending_.push(
                    {.variable = target.variable, .site = {function.entry, code.symbols[use.target].location}});
            }
        }
    }

    void reportCycle(const LinkedVariable& variable, Site site) {
        const std::string& name = variable.declaration->name.text;
        reportError(out_.link, codes::kRecursion, site,
                    fmt::format("the initialisers of '{}' and '{}' form a cycle, as each needs the other", name,
                                open_.back()->declaration->name.text),
                    {{fmt::format("'{}' is declared here", name), locate(out_.link, variable.site())}});
    }

    StageEmitter& out_;
    ir::Arena& arena_;
    ir::ArenaVector<Visit> pending_{arena_};
    ir::ArenaVector<LinkedVariable*> open_{arena_};
    ir::HashTable<Progress> progress_{arena_, 32};
};

}  // namespace

void orderStatics(StageEmitter& out) {
    if (out.initialised.size() > 1) StaticOrderer(out).order();
}

}  // namespace spvmix::mixer
