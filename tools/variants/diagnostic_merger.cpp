#include "tools/variants/diagnostic_merger.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/codes.h"

namespace spvmix::tools {

void DiagnosticMerger::add(Task task, const Diagnostics& diagnostics) {
    std::set<std::string> seen;
    for (size_t i = 0; i < diagnostics.size(); ++i) {
        const Diagnostic& diagnostic = diagnostics[i];
        const SourceLocation& place = diagnostic.location;
        hasErrors_ |= diagnostic.severity == Severity::Error;
        // A misfit is worded with the keys of each group that has it.
        const std::string key = fmt::format("{}:{}:{} {} {}", place.file, place.line, place.column, diagnostic.code,
                                            diagnostic.code == codes::kStagesDoNotFit ? "" : diagnostic.message);
        if (!seen.insert(key).second) continue;
        Entry& entry = entries_[key];
        const std::tuple here{task.subject, task.variant, i};
        if (entry.count++ > 0 && entry.first < here) continue;
        entry.first = here;
        entry.diagnostic = diagnostic;
    }
}

Diagnostics DiagnosticMerger::finish(const Plan& plan) const {
    std::vector<const Entry*> inOrder;
    inOrder.reserve(entries_.size());
    for (const auto& each : entries_) inOrder.push_back(&each.second);
    std::sort(inOrder.begin(), inOrder.end(), [](const Entry* a, const Entry* b) { return a->first < b->first; });

    Diagnostics diagnostics;
    for (const Entry* entry : inOrder) {
        Diagnostic& diagnostic = diagnostics.emplace_back(entry->diagnostic);
        if (diagnostic.code == codes::kStagesDoNotFit) continue;  // It names its variants itself.
        const Variant variant(plan.subjects[std::get<0>(entry->first)], std::get<1>(entry->first));
        const std::string others = entry->count > 1 ? fmt::format(", and in {} more", entry->count - 1) : "";
        diagnostic.notes.insert(diagnostic.notes.begin(), {"in " + variant.describe() + others, {}});
    }
    return diagnostics;
}

}  // namespace spvmix::tools
