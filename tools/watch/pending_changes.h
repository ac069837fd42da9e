// Which results an error holds back: those that the same edit changed, and no others.
#pragma once

#include <cstdint>
#include <set>
#include <span>

namespace spvmix::tools {

/// A server's build, or one program of a server or a reloader.
struct PendingChange {
    uint64_t group = 0;      // What must be announced together shares a number. Zero if it is not held back.
    bool isTouched = false;  // By the latest edit.
    bool isAtFault = false;
};

/// What an edit touched joins `newGroup`, along with all that was held with it. Then each group with no fault is let
/// go.
inline void groupPendingChanges(std::span<PendingChange* const> holds, uint64_t newGroup) {
    std::set<uint64_t> joining, faulty;
    for (const PendingChange* hold : holds) {
        if (hold->isTouched && hold->group != 0) joining.insert(hold->group);
    }
    for (PendingChange* hold : holds) {
        if (hold->isTouched || joining.contains(hold->group)) hold->group = newGroup;
        if (hold->isAtFault) faulty.insert(hold->group);
    }
    for (PendingChange* hold : holds) {
        if (!faulty.contains(hold->group)) hold->group = 0;
    }
}

}  // namespace spvmix::tools
