#include "support/errors.h"

#include <unordered_set>

#include "support/hash.h"

namespace spvmix {
namespace {

ir::Hash identityOf(const Diagnostic& diagnostic) {
    const SourceLocation& place = diagnostic.location;
    return ir::combine(ir::hashBytes(diagnostic.message), ir::hashBytes(place.file), place.line, place.column);
}

}  // namespace

UniqueAppender::UniqueAppender(Diagnostics& to) : to_(to) {
    for (const Diagnostic& diagnostic : to) seen_.insert(identityOf(diagnostic));
}

void UniqueAppender::append(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        if (seen_.insert(identityOf(diagnostic)).second) to_.push_back(diagnostic);
    }
}

void appendNew(Diagnostics& to, const Diagnostics& diagnostics) {
    if (!diagnostics.empty()) UniqueAppender(to).append(diagnostics);
}

}  // namespace spvmix
