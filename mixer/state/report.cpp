#include "mixer/state/report.h"

#include <unordered_set>

#include "mixer/state/names.h"

namespace spvmix::mixer {

namespace {

constexpr size_t kMaxDiagnostics = 50;
constexpr size_t kMaxPathNotes = 8;

// Fills `path` with the instances from `wanted` back to `from`, if `from` derives from it.
bool findInheritance(const CompiledMixin& from, const MixinIdentity* wanted,
                     std::unordered_set<const CompiledMixin*>& seen, std::vector<const CompiledMixin*>& path) {
    if (!seen.insert(&from).second) return false;
    const bool found = from.shader == wanted || std::any_of(from.bases.begin(), from.bases.end(), [&](auto* base) {
                           return findInheritance(*base, wanted, seen, path);
                       });
    if (found) path.push_back(&from);
    return found;
}

void noteInheritance(const Link& link, const NodeMixin& entry, const Node& node, std::vector<Note>& notes) {
    std::unordered_set<const CompiledMixin*> seen;
    std::vector<const CompiledMixin*> path;
    for (const CompiledMixin* mixin : node.mixins)
        if (findInheritance(*mixin, entry.instance->shader, seen, path)) break;
    if (path.size() < 2) return;

    std::string steps = textOf(*path.back());
    for (size_t i = path.size() - 1; i-- > 0;) {
        if (i < kMaxPathNotes) steps += " : " + textOf(*path[i]);
        if (i == kMaxPathNotes) steps += " : ...";
    }
    const NodeMixin derived{.fragment = path[1]->fragment};
    notes.push_back({fmt::format("'{}' is inherited through {}", textOf(*entry.instance), steps),
                     locate(link, {&derived, derived.fragment->location})});
}

}  // namespace

SourceLocation locate(const Link& link, Site site) {
    if (!site.entry || site.location.file >= site.entry->fragment->files.size()) return {};
    const std::string& file = site.entry->fragment->files[site.location.file].path;
    return {file, site.location.line, site.location.column, site.location.length,
            link.snapshot.sourceLine(file, site.location.line)};
}

SourceLocation locate(const Link& link, const Node& node, const Composition::Origin& origin) {
    if (origin) return *origin;
    return node.isRoot() ? SourceLocation{} : locate(link, {node.holder, node.slot->location});
}

void report(Link& link, Diagnostic diagnostic) {
    const bool isError = diagnostic.severity == Severity::Error;
    if (isError) ++link.errorCount;
    const bool isFirstError = isError && link.errorCount == 1;
    if (link.diagnostics.size() >= kMaxDiagnostics && !isFirstError) return;
    for (const Diagnostic& earlier : link.diagnostics) {
        const SourceLocation& place = earlier.location;
        if (earlier.severity == diagnostic.severity && earlier.message == diagnostic.message &&
            place.file == diagnostic.location.file && place.line == diagnostic.location.line &&
            place.column == diagnostic.location.column)
            return;
    }
    link.diagnostics.push_back(std::move(diagnostic));
}

void reportError(Link& link, std::string_view code, Site site, std::string message, std::vector<Note> notes) {
    if (site.entry && link.errorCount < kMaxDiagnostics) {
        const Node& node = site.entry->hoistedFrom ? *site.entry->hoistedFrom : *site.entry->node;
        noteInheritance(link, *site.entry, node, notes);
        noteCompositionPath(link, node, notes);
    }
    report(link, {Severity::Error, std::string(code), std::move(message), locate(link, site), std::move(notes)});
}

void noteCompositionPath(const Link& link, const Node& node, std::vector<Note>& notes) {
    const Node* at = &node;
    for (size_t count = 0; !at->isRoot() && count < kMaxPathNotes; ++count, at = at->holder->node) {
        notes.push_back({fmt::format("in {}slot '{}' of '{}'", at->source ? "" : "the default of the unfilled ",
                                     stepOf(*at), textOf(*at->holder->instance)),
                         locate(link, {at->holder, at->slot->location})});
    }
    if (!at->isRoot()) notes.push_back({fmt::format("and in {} more slots", at->depth)});
}

}  // namespace spvmix::mixer
