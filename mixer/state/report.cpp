#include "mixer/state/report.h"

#include <algorithm>
#include <unordered_set>

#include "ir/fragment/deferred_errors.h"
#include "mixer/state/names.h"
#include "support/diagnostics.h"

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
    ir::withStack(ir::kWalkStackBytes, [&] {
        for (const CompiledMixin* mixin : node.mixins)
            if (findInheritance(*mixin, entry.instance->shader, seen, path)) break;
    });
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

/// Adds notes on how the mixin got into the program.
void noteOrigin(Link& link, const NodeMixin* entry, std::vector<Note>& notes) {
    if (!entry || link.errorCount >= kMaxDiagnostics) return;
    const Node& node = entry->hoistedFrom ? *entry->hoistedFrom : *entry->node;
    noteInheritance(link, *entry, node, notes);
    noteCompositionPath(link, node, notes);
}

/// Where the composition says what fills the node. Null if code built it.
Composition::Origin originOfFilling(const Node& node) {
    const std::vector<Composition::Mixin>& mixins = node.source->mixins;
    if (!mixins.empty() && mixins.back().origin) return mixins.back().origin;
    Composition::Origin origin;
    for (const Composition::Slot& slot : node.holder->node->source->slots)
        if (slot.name == node.slot->name.text) origin = slot.origin;
    return origin;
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
    noteOrigin(link, site.entry, notes);
    report(link, makeError(code, std::move(message), locate(link, site), std::move(notes)));
}

void reportDeferredErrors(Link& link, const NodeMixin& entry, const ir::Function& function, Site call) {
    for (const ir::DeferredError& deferred : function.faults) {
        const SourceLocation place = locate(link, {&entry, deferred.location});
        const auto isSame = [&](const Diagnostic& other) {
            return other.severity == Severity::Warning && other.code == deferred.code &&
                   other.location.file == place.file && other.location.line == place.line &&
                   other.location.column == place.column;
        };
        const Diagnostics& warnings = entry.fragment->warnings;
        const auto whole = std::find_if(warnings.begin(), warnings.end(), isSame);
        Diagnostic error =
            whole != warnings.end() ? ir::undeferred(*whole) : makeError(deferred.code, deferred.message, place);
        std::erase_if(link.diagnostics, isSame);
        if (call.entry)
            error.notes.push_back({fmt::format("'{}' is called from here", function.name), locate(link, call)});
        noteOrigin(link, &entry, error.notes);
        report(link, std::move(error));
    }
}

bool tryReportWrongFilling(Link& link, const Node& node, std::string_view member, Site use) {
    if (node.isRoot() || !node.source) return false;
    const ir::Hash type = node.holder->instance->identityOf(node.slot->type);
    const auto isType = [&](const NodeMixin* entry) { return entry->instance->shader->identity == type; };
    if (std::any_of(node.entries.begin(), node.entries.end(), isType)) return false;

    std::string filling;
    for (const CompiledMixin* mixin : node.mixins) filling += (filling.empty() ? "'" : ", '") + textOf(*mixin) + "'";
    const std::string& typeName = node.holder->fragment->classes[node.slot->type].name.text;
    std::string message =
        filling.empty()
            ? fmt::format("slot '{}' needs a '{}', but is filled with no mixins", stepOf(node), typeName)
            : fmt::format(
                  "slot '{}' needs a '{}', but is filled with {}, which does not derive from it and has no '{}'",
                  stepOf(node), typeName, filling, member);
    const Composition::Origin origin = originOfFilling(node);
    std::vector<Note> notes;
    if (origin) notes.push_back({fmt::format("'{}' is used here", member), locate(link, use)});
    noteCompositionPath(link, node, notes);
    report(link, makeError(codes::kMissingMember, std::move(message), origin ? *origin : locate(link, use),
                           std::move(notes)));
    return true;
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
