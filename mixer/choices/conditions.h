// Sets of selections, as reduced binary decision diagrams over the bits of the selectors. Equal sets have equal ids, so
// "never", "always" and "the same" are comparisons, and no pass has to go through the selections one by one.
#pragma once

#include <span>
#include <vector>

#include "support/hash_index.h"
#include "support/stack.h"

namespace spvmix::mixer {

class Conditions;

/// A set of selections. As a bool, whether it has any.
struct Condition {
    uint32_t id = 0;
    Conditions* table = nullptr;  // Unset in the two constants.

    explicit operator bool() const { return id != 0; }
    bool operator==(const Condition& other) const { return id == other.id; }
};

inline constexpr Condition kNever{0};
inline constexpr Condition kAlways{1};

Condition operator&(Condition a, Condition b);
Condition operator|(Condition a, Condition b);
/// Those of `a` that `b` lacks.
Condition operator-(Condition a, Condition b);

inline Condition& operator|=(Condition& a, Condition b) {
    return a = a | b;
}

/// Adds `more` to `seen`, and returns what was new.
inline Condition addNew(Condition& seen, Condition more) {
    const Condition added = more - seen;
    seen |= added;
    return added;
}

class Conditions {
public:
    /// One node of a diagram: the condition is `set` if a bit of a selector is set, and else `clear`.
    struct Test {
        uint32_t level = ir::kNone;  // The selector's index times 32, and then its highest bit first.
        uint32_t clear = 0;
        uint32_t set = 0;

        uint32_t selector() const { return level / 32; }
        uint32_t mask() const { return 0x80000000U >> level % 32; }
    };

    enum class Operation : uint8_t { And, Or, Without, Simplify };

    explicit Conditions(ir::StackGuard& stack) : stack_(stack) {}
    Conditions(const Conditions&) = delete;
    Conditions& operator=(const Conditions&) = delete;
    ~Conditions() = default;

    /// That a selector with `count` alternatives picks this one. The last takes all the values that are left.
    Condition picks(uint32_t selector, uint32_t count, uint32_t alternative);
    Condition apply(Operation operation, Condition a, Condition b) { return {apply(operation, a.id, b.id), this}; }
    /// A small condition that agrees with `condition` wherever `known` holds.
    Condition simplify(Condition condition, Condition known) { return apply(Operation::Simplify, condition, known); }

    /// The value of each selector in one selection of the set.
    std::vector<uint32_t> example(Condition condition, size_t selectorCount) const;
    /// Marks the selectors that the condition depends on.
    void markSelectors(Condition condition, std::vector<bool>& marks) const;
    const std::vector<Test>& tests() const { return tests_; }

    /// Counts a step of any pass. Once there have been too many it returns false, and every result is meaningless.
    bool step() { return ++steps_ <= kMaxSteps; }
    bool isExhausted() const { return steps_ > kMaxSteps; }
    void exhaust() { steps_ = kMaxSteps + 1; }

private:
    static constexpr uint64_t kMaxSteps = 4'000'000;

    uint32_t apply(Operation operation, uint32_t a, uint32_t b);
    uint32_t expand(Operation operation, uint32_t a, uint32_t b);
    uint32_t make(Test test);

    ir::StackGuard& stack_;
    std::vector<Test> tests_{Test{}, Test{}};
    ir::HashIndex byContent_;
    ir::HashIndex results_;
    uint64_t steps_ = 0;
};

/// Whether the selection with these values is in the set whose id is given.
bool isSelected(std::span<const Conditions::Test> tests, uint32_t id, std::span<const uint32_t> values);

}  // namespace spvmix::mixer
