#include "mixer/choices/walk.h"

namespace spvmix::mixer {

void Walk::enter(LinkedFunction* function, Condition when, bool isCertain) {
    if (!function || !when || !link_.choices->conditions.step()) return;
    if (link_.stack.isLow()) return link_.stack.extend([&] { enter(function, when, isCertain); });
    const ChoiceFunction& callee = overlayOf(*function);
    for (const auto& item : callee.cases) {
        consult(item.when);
        enter(item.value, when & item.when, isCertain);
        when = when - item.when;
    }
    if (!callee.cases.empty()) return;
    when = addNew(entered_[callee.original], when);
    if (!when) return;
    if (onFunction) onFunction(*callee.code, when);
    enter(callee, callee.code->regions[0], callee.body, when, isCertain);
}

void Walk::enter(const LinkedFunction& function, const ir::Region& region, const BoundRegion& bound, Condition when,
                 bool isCertain) {
    if (link_.stack.isLow()) return link_.stack.extend([&] { enter(function, region, bound, when, isCertain); });
    const ir::Function& code = *function.code;
    for (const ir::Use& use : region.uses.of(code.uses)) {
        if (use.access == ir::Access::Foreach) {
            const auto& loop = static_cast<const ChoiceLoop&>(*bound.loopOf(use.target));
            for (size_t i = 0; i < loop.copies.size(); ++i) {
                consult(loop.conditions[i]);
                if (const Condition there = when & loop.conditions[i])
                    enter(function, code.regions[use.target], loop.copies[i], there, isCertain);
            }
            continue;
        }
        if (scope_ == Scope::Code && !code.symbols[use.target].isInCode) continue;
        const Target target = bound.targets[use.target - region.symbols.first];
        if (ir::isCall(use.access)) {
            enter(target.function, when, isCertain && use.access == ir::Access::Call);
        } else if (use.access == ir::Access::Mention) {
            mention(*target.variable, when);
        } else if (onStream) {
            onStream(*target.variable, use.access, when, isCertain);
        }
    }
}

void Walk::consult(Condition condition) {
    if (!std::exchange(isConsulted_[condition.id], true)) link_.choices->conditions.markSelectors(condition, consulted);
}

void Walk::mention(LinkedVariable& variable, Condition when) {
    if (!when || !link_.choices->initialisers.contains(&variable)) return;
    if (onStatic) return onStatic(variable, when);
    Condition& known = mentioned[&variable];
    if (!known) statics.push_back(&variable);
    if (const Condition added = addNew(known, when)) uninitialised_.push_back({&variable, added});
}

void Walk::enterInitialisers() {
    while (!uninitialised_.empty()) {
        const Case<LinkedVariable*> next = uninitialised_.back();
        uninitialised_.pop_back();
        enter(link_.choices->initialisers[next.value].function, next.when);
    }
}

}  // namespace spvmix::mixer
