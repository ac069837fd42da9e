#include "mixer/choices/conditions.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace spvmix::mixer {

namespace {

using Operation = Conditions::Operation;

/// The result, if it is plain without looking into either diagram, or else `kNone`.
uint32_t plainResult(Operation operation, uint32_t a, uint32_t b) {
    switch (operation) {
        case Operation::And: return a == b || a == 0 || b == 1 ? a : a == 1 || b == 0 ? b : ir::kNone;
        case Operation::Or: return a == b || a == 1 || b == 0 ? a : a == 0 || b == 1 ? b : ir::kNone;
        case Operation::Without: return a == b || a == 0 || b == 1 ? 0 : b == 0 ? a : ir::kNone;
        case Operation::Simplify: return a <= 1 || b <= 1 ? a : a == b ? 1 : ir::kNone;
    }
    return ir::kNone;
}

Condition combineConditions(Operation operation, Condition a, Condition b) {
    Conditions* table = a.table ? a.table : b.table;
    return table ? table->apply(operation, a, b) : Condition{plainResult(operation, a.id, b.id)};
}

}  // namespace

Condition operator&(Condition a, Condition b) {
    return combineConditions(Operation::And, a, b);
}

Condition operator|(Condition a, Condition b) {
    return combineConditions(Operation::Or, a, b);
}

Condition operator-(Condition a, Condition b) {
    return combineConditions(Operation::Without, a, b);
}

uint32_t Conditions::make(Test test) {
    if (test.clear == test.set) return test.set;
    uint32_t& id = byContent_[ir::combine(test.level, test.clear, test.set)];
    if (id == ir::kNone) {
        id = static_cast<uint32_t>(tests_.size());
        tests_.push_back(test);
    }
    return id;
}

Condition Conditions::picks(uint32_t selector, uint32_t count, uint32_t alternative) {
    const uint32_t ifAbove = alternative + 1 == count ? 1 : 0;
    const auto bits = static_cast<uint32_t>(std::bit_width(count - 1));
    uint32_t id = 1;
    for (uint32_t bit = 0; bit < bits; ++bit) {
        const uint32_t level = selector * 32 + 31 - bit;
        id = (alternative >> bit & 1) != 0 ? make({level, 0, id}) : make({level, id, ifAbove});
    }
    return {id, this};
}

uint32_t Conditions::apply(Operation operation, uint32_t a, uint32_t b) {
    if (const uint32_t plain = plainResult(operation, a, b); plain != ir::kNone) return plain;
    if (operation <= Operation::Or && a > b) std::swap(a, b);
    const ir::Hash key = ir::combine(static_cast<ir::Hash>(operation), a, b);
    if (const uint32_t known = results_.find(key); known != ir::kNone) return known;
    if (!step()) return 0;
    const uint32_t result = expand(operation, a, b);
    return results_[key] = result;
}

uint32_t Conditions::expand(Operation operation, uint32_t a, uint32_t b) {
    if (stack_.isLow()) return stack_.extend([&] { return expand(operation, a, b); });
    const uint32_t level = std::min(tests_[a].level, tests_[b].level);
    const Test left = tests_[a].level == level ? tests_[a] : Test{level, a, a};
    const Test right = tests_[b].level == level ? tests_[b] : Test{level, b, b};
    if (operation == Operation::Simplify) {
        if (left.clear == left.set) return apply(operation, a, apply(Operation::Or, right.clear, right.set));
        if (right.clear == 0) return apply(operation, left.set, right.set);
        if (right.set == 0) return apply(operation, left.clear, right.clear);
    }
    const uint32_t clear = apply(operation, left.clear, right.clear);
    return make({level, clear, apply(operation, left.set, right.set)});
}

std::vector<uint32_t> Conditions::example(Condition condition, size_t selectorCount) const {
    std::vector<uint32_t> values(selectorCount);
    for (uint32_t id = condition.id; id > 1;) {
        const Test& test = tests_[id];
        if (test.clear == 0) values[test.selector()] |= test.mask();
        id = test.clear == 0 ? test.set : test.clear;
    }
    return values;
}

void Conditions::markSelectors(Condition condition, std::vector<bool>& marks) const {
    std::unordered_set<uint32_t> seen;
    for (std::vector<uint32_t> pending{condition.id}; !pending.empty();) {
        const uint32_t id = pending.back();
        pending.pop_back();
        if (id <= 1 || !seen.insert(id).second) continue;
        marks[tests_[id].selector()] = true;
        pending.push_back(tests_[id].clear);
        pending.push_back(tests_[id].set);
    }
}

bool isSelected(std::span<const Conditions::Test> tests, uint32_t id, std::span<const uint32_t> values) {
    while (id > 1) id = (values[tests[id].selector()] & tests[id].mask()) != 0 ? tests[id].set : tests[id].clear;
    return id == 1;
}

}  // namespace spvmix::mixer
