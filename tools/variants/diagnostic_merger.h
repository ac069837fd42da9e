// Gathers the diagnostics of many variants: each distinct one once, with the first variant that has it.
#pragma once

#include <map>

#include "tools/variants/reuse.h"

namespace spvmix::tools {

/// Merges the diagnostics that many variants repeat. The result does not depend on the order of calls. One thread at a
/// time may use it.
class DiagnosticMerger {
public:
    void add(Task task, const Diagnostics& diagnostics);
    bool hasErrors() const { return hasErrors_; }
    /// Returns the merged diagnostics, in the order of their first variants.
    Diagnostics finish(const Plan& plan) const;

private:
    struct Entry {
        std::tuple<uint32_t, uint32_t, size_t> first;  // Subject, variant, and place among its diagnostics.
        Diagnostic diagnostic;
        size_t count = 0;
    };

    std::map<std::string, Entry> entries_;
    bool hasErrors_ = false;
};

}  // namespace spvmix::tools
