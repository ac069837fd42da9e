// Small helpers for making and passing on diagnostics.
#pragma once

#include <spvmix/diagnostic.h>

#include <exception>
#include <unordered_set>

#include "support/codes.h"
#include "support/diagnostics.h"
#include "support/hash.h"
#include "support/stack.h"

namespace spvmix {

/// Appends those that `to` does not have yet: an error in a base arrives once by each path to it.
void appendNew(Diagnostics& to, const Diagnostics& diagnostics);

/// Does what `appendNew` does, many times to one list, without going through the list each time.
class UniqueAppender {
public:
    explicit UniqueAppender(Diagnostics& to);

    void append(const Diagnostics& diagnostics);

private:
    Diagnostics& to_;
    std::unordered_set<ir::Hash> seen_;
};

/// Runs `work` with stack enough to compile, and turns an exception into an error.
template <class Work>
void guard(Diagnostics& errors, const Work& work) {
    try {
        ir::withStack(ir::kCompilerStackBytes, work);
    } catch (const std::exception& exception) {
        errors.push_back(
            makeError(support_codes::kCompilerFailure, std::string("the compiler failed: ") + exception.what()));
    }
}

/// Returns the result of `work`, which runs as under `guard`.
template <class T, class Work>
Result<T> guarded(const Work& work) {
    Result<T> result;
    guard(result.diagnostics, [&] { result = work(); });
    return result;
}

}  // namespace spvmix
