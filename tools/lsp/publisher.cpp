#include "tools/lsp/publisher.h"

#include <fmt/core.h>
#include <spvmix/source_paths.h>

#include <algorithm>

#include "support/diagnostics.h"
#include "support/os/paths.h"

namespace spvmix::tools::lsp {
namespace {

constexpr std::chrono::milliseconds kTypingPause(300);
constexpr int kHintSeverity = 4;
constexpr int kUnnecessaryTag = 1;

bool isError(const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error;
}

}  // namespace

/// An error in another file is shown at the name that leads there.
Diagnostic Publisher::redirected(const std::string& path, const Diagnostic& foreign) {
    const SourceLocation& cause = foreign.location;
    Diagnostic error =
        makeError(foreign.code, fmt::format("in {}: {}", fileNameOf(cause.file), foreign.message), {path});
    const auto isHere = [&](const Note& note) { return note.location.file == path && note.location.line != 0; };
    if (const auto note = std::find_if(foreign.notes.begin(), foreign.notes.end(), isHere);
        note != foreign.notes.end()) {
        error.location = note->location;
    } else if (const std::optional<editor::Place> link = workspace_.sourcesOf(path).findLinkTo(path, cause.file)) {
        error.location = {path, link->start.line, link->start.column, link->length};
    }
    error.notes.push_back({foreign.message, cause});
    return error;
}

Diagnostics Publisher::diagnosticsOf(const std::string& path) {
    OpenProject& project = workspace_.projectOf(path);
    if (path == project.file) return project.problems;
    editor::EditedSources& sources = workspace_.sourcesOf(project);
    const Material* material = workspace_.materialOf(project);
    const bool isOpen = workspace_.find(path) != nullptr;
    if (!isOpen && sources.textOf(path).empty() && path != project.materialPath) return {};

    Diagnostics found;
    if (!hasExtension(path, ".json")) {
        found = sources.check(path);
    } else if (material && path == project.materialPath) {
        found = material->diagnostics();
    } else if (sources.isComposition(path)) {
        found = Material(sources, path, project.loadOptions).diagnostics();
    }
    for (size_t i = 0; material && i < material->diagnostics().size(); ++i) {
        if (material->diagnostics()[i].location.file == path) found.push_back(material->diagnostics()[i]);
    }

    // A link repeats what a check finds, and one error of another file is enough to point there.
    Diagnostics shown;
    std::set<std::tuple<std::string, uint32_t, uint32_t, std::string>> seen;
    for (Diagnostic& diagnostic : found) {
        SourceLocation& place = diagnostic.location;
        if (place.file.empty()) place = {path};
        const bool isOwn = place.file == path;
        if ((!isOpen || !isOwn) && (!isError(diagnostic) || (!isOpen && !isOwn))) continue;
        if (!seen.emplace(place.file, isOwn ? place.line : 0, isOwn ? place.column : 0, isOwn ? diagnostic.message : "")
                 .second)
            continue;
        shown.push_back(isOwn ? std::move(diagnostic) : redirected(path, diagnostic));
    }
    return shown;
}

Json Publisher::toJson(const Diagnostic& diagnostic) {
    std::string message = diagnostic.message;
    Json related = Json::array();
    for (const Note& note : diagnostic.notes) {
        const SourceLocation& at = note.location;
        Json location = workspace_.locationOf({at.file, {at.line, at.column}, at.length});
        if (location.is_null()) {
            message += '\n' + note.message;
        } else {
            related.push_back({{"location", std::move(location)}, {"message", note.message}});
        }
    }
    Json json{{"range", workspace_.rangeOf(diagnostic.location.file, rangeOf(diagnostic))},
              {"severity", isError(diagnostic) ? 1 : 2},
              {"code", diagnostic.code},
              {"source", "spvmix"},
              {"message", std::move(message)}};
    if (!related.empty()) json["relatedInformation"] = std::move(related);
    return json;
}

void Publisher::addDimmed(const std::string& path, Json& list) {
    const auto dim = [&](const SourceRange& range, std::string_view code, const std::string& message) {
        list.push_back({{"range", workspace_.rangeOf(path, range)},
                        {"severity", kHintSeverity},
                        {"code", code},
                        {"source", "spvmix"},
                        {"message", message},
                        {"tags", Json::array({kUnnecessaryTag})}});
    };
    OpenProject& project = workspace_.projectOf(path);
    editor::EditedSources& sources = workspace_.sourcesOf(project);
    for (const SourceRange& region : sources.inactiveRegions(path))
        dim(region, "inactive", "a conditional leaves this out");
    const Material* material = workspace_.materialOf(project);
    for (const editor::Symbol& symbol : material ? sources.outline(path) : std::vector<editor::Symbol>()) {
        const std::optional<Remark> remark = material->remarkOn(symbol);
        if (!remark || !remark->isDead) continue;
        // Variables that are declared together share the start of their extents.
        const bool isVariable = symbol.kind == editor::SymbolKind::Stream || symbol.kind == editor::SymbolKind::Uniform;
        dim(isVariable ? symbol.place.range() : symbol.extent, "dead-code",
            fmt::format("in {}: {}", fileNameOf(project.materialPath), remark->summary));
    }
}

void Publisher::publish(const std::string& path, bool isForced) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnosticsOf(path)) list.push_back(toJson(diagnostic));
    const Document* document = workspace_.find(path);
    if (document && client_.dimsText) addDimmed(path, list);
    soon_.erase(path);
    later_.erase(path);

    const auto earlier = published_.find(path);
    if (!isForced && (earlier == published_.end() ? list.empty() : earlier->second == list)) return;
    Json params{{"uri", workspace_.uriOf(path)}};
    if (document && !document->version.is_null()) params["version"] = document->version;
    params["diagnostics"] = list;
    connection_.notify("textDocument/publishDiagnostics", params);
    published_.erase(path);
    if (!list.empty()) published_[path] = std::move(list);
}

void Publisher::publishNow(const std::string& path) {
    publish(path, true);
}

void Publisher::withdraw(const std::string& path, const std::string& uri) {
    published_.erase(path);
    soon_.erase(path);
    connection_.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
}

void Publisher::noteChange(const std::string& path) {
    for (const auto& [other, document] : workspace_.documents()) soon_.insert(other);
    if (!path.empty() && !hasExtension(path, ".json")) edited_.insert(path);
    isSettled_ = false;
    hasNewLinks_ = true;
}

std::optional<std::chrono::milliseconds> Publisher::pause() const {
    if (!soon_.empty() || hasNewLinks_) return std::chrono::milliseconds(0);
    if (!isSettled_) return kTypingPause;
    if (edited_.empty() && later_.empty()) return std::nullopt;
    return std::chrono::milliseconds(0);
}

void Publisher::listDependants(const std::string& path) {
    editor::EditedSources& sources = workspace_.sourcesOf(path);
    // An edit inside a shader's method cannot break another file. An include also has macros, so all of it counts.
    ir::Hash declarations = isSourcePath(path) ? 0 : ir::hashBytes(sources.textOf(path));
    for (const editor::Symbol& symbol : sources.outline(path)) {
        declarations = ir::combine(declarations, ir::hashBytes(symbol.declaration));
    }
    if (const auto known = declarations_.find(path); known != declarations_.end() && known->second == declarations)
        return;
    try {
        for (const std::string& dependant : sources.dependantsOf(path)) {
            if (!workspace_.find(dependant) && workspace_.isEditable(dependant)) later_.insert(dependant);
        }
        declarations_[path] = declarations;
    } catch (const Preempted&) {
        edited_.insert(path);
    }
}

void Publisher::step() {
    // Each takes its work off the list first, so that a failure is not met again.
    if (!soon_.empty()) return publish(soon_.extract(soon_.begin()).value(), false);
    if (std::exchange(hasNewLinks_, false)) {
        for (OpenProject* project : workspace_.openProjects()) {
            if (!project->problems.empty()) soon_.insert(project->file);
            const Material* material = workspace_.materialOf(*project);
            for (size_t i = 0; material && i < material->diagnostics().size(); ++i) {
                const Diagnostic& diagnostic = material->diagnostics()[i];
                if (isError(diagnostic) && !workspace_.find(diagnostic.location.file))
                    soon_.insert(diagnostic.location.file);
            }
        }
        return;
    }
    if (!std::exchange(isSettled_, true)) {
        if (client_.refreshesTokens) connection_.request("workspace/semanticTokens/refresh", nullptr);
        if (client_.refreshesLenses) connection_.request("workspace/codeLens/refresh", nullptr);
        for (const auto& [path, list] : published_) {
            if (!workspace_.find(path)) later_.insert(path);
        }
        return;
    }
    if (!edited_.empty()) return listDependants(edited_.extract(edited_.begin()).value());
    if (!later_.empty()) publish(later_.extract(later_.begin()).value(), false);
}

}  // namespace spvmix::tools::lsp
