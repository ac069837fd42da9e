#include "support/errors.h"

#include <unordered_set>

#include "support/hash.h"

namespace spvmix::frontend {

void appendNew(Diagnostics& to, const Diagnostics& diagnostics) {
    if (diagnostics.empty()) return;
    const auto identify = [](const Diagnostic& diagnostic) {
        const SourceLocation& place = diagnostic.location;
        return ir::combine(ir::hashBytes(diagnostic.message), ir::hashBytes(place.file), place.line, place.column);
    };
    std::unordered_set<ir::Hash> seen;
    for (const Diagnostic& diagnostic : to) seen.insert(identify(diagnostic));
    for (const Diagnostic& diagnostic : diagnostics) {
        if (seen.insert(identify(diagnostic)).second) to.push_back(diagnostic);
    }
}

}  // namespace spvmix::frontend
