#include "ir/fragment/deferred_errors.h"

namespace spvmix::ir {

void deferError(Diagnostic& error) {
    error.severity = Severity::Warning;
    error.notes.push_back({"a program that calls this method will not link", {}});
}

Diagnostic undeferred(Diagnostic warning) {
    warning.severity = Severity::Error;
    if (!warning.notes.empty()) warning.notes.pop_back();
    return warning;
}

Diagnostics withDeferredErrors(const Declarations& shader) {
    Diagnostics all = shader.warnings;
    for (size_t i = 0; i < all.size() && i < shader.deferredErrorCount; ++i) all[i] = undeferred(std::move(all[i]));
    return all;
}

}  // namespace spvmix::ir
