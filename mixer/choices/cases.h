// Answers a question for many selections at once. The code that answers it is written as for one selection: whenever it
// asks about a condition that is still open, it gets one answer now and is run again for the other.
#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

#include "mixer/choices/conditions.h"

namespace spvmix::mixer {

template <class Value>
struct Case {
    Value value;
    Condition when;
};

/// What has been taken to hold in one run.
struct Assumption {
    Condition known;
    std::vector<Condition>& others;

    bool holds(Condition condition) {
        const Condition both = known & condition;
        if (!both) return false;
        if (both != known) others.push_back(known - condition);
        known = both;
        return true;
    }
};

/// Each answer that `ask` gives for some selection `within`, once.
template <class Ask, class Value = std::invoke_result_t<Ask, Assumption&>>
std::vector<Case<Value>> findCases(Conditions& conditions, Condition within, const Ask& ask) {
    std::vector<Case<Value>> cases;
    std::vector<Condition> pending;
    if (within) pending.push_back(within);
    while (!pending.empty() && conditions.step()) {
        Assumption assumption{pending.back(), pending};
        pending.pop_back();
        const Value value = ask(assumption);
        const auto same = std::find_if(cases.begin(), cases.end(), [&](const auto& c) { return c.value == value; });
        if (same == cases.end()) {
            cases.push_back({value, assumption.known});
        } else {
            same->when |= assumption.known;
        }
    }
    return cases;
}

/// Appends to a list of which each selection sees a part. An item joins an earlier case of its value if no selection
/// that it is for sees anything in between, so alternatives that start alike share that start.
template <class Value>
void appendCase(std::vector<Case<Value>>& list, Value value, Condition when) {
    if (!when) return;
    const auto same = std::find_if(list.rbegin(), list.rend(), [&](const auto& c) { return c.value == value; });
    if (same != list.rend() && std::none_of(list.rbegin(), same, [&](const auto& c) { return bool(c.when & when); })) {
        same->when |= when;
    } else {
        list.push_back({value, when});
    }
}

}  // namespace spvmix::mixer
