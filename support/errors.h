// Small helpers for making and passing on diagnostics.
#pragma once

#include <spvmix/diagnostic.h>

#include <exception>

#include "support/codes.h"
#include "support/diagnostics.h"

namespace spvmix::frontend {

/// Appends those that `to` does not have yet: an error in a base arrives once by each path to it.
void appendNew(Diagnostics& to, const Diagnostics& diagnostics);

/// Runs `work`, and turns an exception into an error.
template <class Work>
void guard(Diagnostics& errors, const Work& work) {
    try {
        work();
    } catch (const std::exception& exception) {
        errors.push_back(
            makeError(support_codes::kCompilerFailure, std::string("the compiler failed: ") + exception.what()));
    }
}

}  // namespace spvmix::frontend
