// The requests that help to write: completion, signatures, quick fixes and renaming.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/os/paths.h"
#include "tools/lsp/requests.h"

namespace spvmix::tools::lsp {
namespace {

void appendString(std::string& json, std::string_view text) {
    const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (std::all_of(text.begin(), text.end(), isPlain)) {
        json.append("\"").append(text).append("\"");
    } else {
        json += jsonText(Json(text));
    }
}

/// A snippet must escape its own signs, all but the cursor's mark.
std::string insertionOf(const editor::Completion& item, bool takesSnippets) {
    const std::string_view text = item.insertion.empty() ? item.label : item.insertion;
    const size_t cursor = item.insertion.rfind("$0");
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        if (!takesSnippets && cursor != std::string::npos && i - cursor < 2) continue;
        if (takesSnippets && cursor != std::string::npos && i != cursor && (text[i] == '$' || text[i] == '\\'))
            result += '\\';
        result += text[i];
    }
    return result;
}

/// A list has hundreds of items and is wanted after each key, so its text is written directly.
std::string completion(const Request& request) {
    const std::string path = request.path();
    const ClientAbilities& client = request.state.client;
    const std::string trigger = textOf(memberOf(request.params, "context"), "triggerCharacter");
    editor::Completions found = request.sources().complete(path, request.position());
    // A colon or a bracket also occurs in plain expressions, where nobody asked for a list.
    const auto isGeneral = [](const editor::Completion& item) { return item.kind == editor::SymbolKind::BuiltInType; };
    if (!trigger.empty() && std::any_of(found.items.begin(), found.items.end(), isGeneral)) found = {};

    const std::string range = jsonText(request.workspace.rangeOf(path, found.replaced));
    std::string json = fmt::format(R"({{"isIncomplete":{},"items":[)", found.isCutShort);
    for (size_t i = 0; i < found.items.size(); ++i) {
        const editor::Completion& item = found.items[i];
        json +=
            fmt::format(R"({}{{"data":{},"kind":{},"label":)", i == 0 ? "" : ",", i, namesOf(item.kind).completionKind);
        appendString(json, item.label);
        json += ",\"sortText\":";
        appendString(json, static_cast<char>('0' + item.rank) + item.label);
        if (!item.detail.empty()) {
            json += ",\"detail\":";
            appendString(json, item.detail);
        }
        if (!item.origin.empty() && client.takesLabelDetails) {
            json += R"(,"labelDetails":{"description":)";
            appendString(json, item.origin);
            json += '}';
        }
        // In JSON a client takes the quotes as part of the word.
        if (!item.insertion.empty() || hasExtension(path, ".json")) {
            const bool isSnippet = client.takesSnippets && item.insertion.find("$0") != std::string::npos;
            json +=
                fmt::format(R"(,"insertTextFormat":{},"textEdit":{{"range":{},"newText":)", isSnippet ? 2 : 1, range);
            appendString(json, insertionOf(item, client.takesSnippets));
            json += '}';
        }
        json += '}';
    }
    request.state.offered = std::move(found.items);
    return json + "]}";
}

Json resolveCompletion(const Request& request) {
    if (request.params.kind != JsonValue::Kind::Object) refuseParams("a completion item is needed");
    Json item = Json::parse(jsonText(request.params));
    const uint64_t index = numberOf(request.params, "data");
    const std::vector<editor::Completion>& offered = request.state.offered;
    if (index >= offered.size() || offered[index].label != textOf(request.params, "label")) return item;
    std::string comment = offered[index].comment;
    const editor::Place& place = offered[index].declaration;
    if (const auto hover = place.file.empty()
                               ? std::nullopt
                               : request.workspace.sourcesOf(place.file).hover(place.file, place.start)) {
        comment = hover->symbol.comment;
    }
    if (!comment.empty()) item["documentation"] = request.markup(std::move(comment));
    return item;
}

Json signatureHelp(const Request& request) {
    const editor::SignatureHelp help = request.sources().signatures(request.path(), request.position());
    if (help.signatures.empty()) return nullptr;
    Json signatures = Json::array();
    std::optional<size_t> active;
    for (const editor::Signature& signature : help.signatures) {
        const std::string_view label = signature.label;
        const auto unitsTo = [&](size_t end) { return countUnits(label.substr(0, end), request.workspace.encoding()); };
        Json parameters = Json::array();
        for (const auto& [first, end] : signature.parameters) {
            parameters.push_back(
                {{"label", request.state.client.takesParameterOffsets ? Json::array({unitsTo(first), unitsTo(end)})
                                                                      : Json(label.substr(first, end - first))}});
        }
        if (!active && help.argument < parameters.size()) active = signatures.size();
        signatures.push_back({{"label", label}, {"parameters", std::move(parameters)}});
        if (!signature.comment.empty()) signatures.back()["documentation"] = request.markup(signature.comment);
    }
    return {{"signatures", std::move(signatures)},
            {"activeSignature", active.value_or(0)},
            {"activeParameter", help.argument}};
}

/// Makes a workspace edit from the edits of each file.
Json workspaceEdit(const Request& request, const std::map<std::string, Json>& edits) {
    const bool isVersioned = request.state.client.versionsEdits;
    Json changes = isVersioned ? Json::array() : Json::object();
    for (const auto& [path, list] : edits) {
        const Document* document = request.workspace.find(path);
        const std::string uri = request.workspace.uriOf(path);
        if (isVersioned) {
            changes.push_back({{"textDocument", {{"uri", uri}, {"version", document ? document->version : Json()}}},
                               {"edits", list}});
        } else {
            changes[uri] = list;
        }
    }
    return {{isVersioned ? "documentChanges" : "changes", std::move(changes)}};
}

Json codeActions(const Request& request) {
    const std::string path = request.path();
    const auto [first, last] = request.range();
    Json actions = Json::array();
    std::set<std::string> offered;
    for (const Diagnostic& diagnostic : request.state.publisher.diagnosticsOf(path)) {
        const SourceRange range = rangeOf(diagnostic);
        if (range.endLine < first.line || range.line > last.line) continue;
        for (const editor::QuickFix& fix : request.sources().fixesFor(diagnostic)) {
            const Json edit{{"range", request.workspace.rangeOf(path, fix.edit.range)},
                            {"newText", fix.edit.replacement}};
            if (!offered.insert(jsonText(edit)).second) continue;
            actions.push_back({{"title", fix.title},
                               {"kind", "quickfix"},
                               {"diagnostics", Json::array({request.state.publisher.toJson(diagnostic)})},
                               {"isPreferred", fix.isPreferred},
                               {"edit", workspaceEdit(request, {{path, Json::array({edit})}})}});
        }
    }
    return actions;
}

void failUnlessEmpty(const std::string& refusal) {
    if (!refusal.empty()) throw Refusal{kRequestFailed, "cannot rename: " + refusal};
}

void requireEditable(const Request& request, const std::string& file) {
    if (!request.workspace.isEditable(file))
        failUnlessEmpty(fmt::format("{} belongs to a library outside the workspace", fileNameOf(file)));
}

editor::Hover renamedSymbol(const Request& request) {
    failUnlessEmpty(request.sources().whyNoRename(request.path(), request.position()));
    editor::Hover found = request.sources().hover(request.path(), request.position()).value_or(editor::Hover());
    requireEditable(request, (found.overridden.empty() ? found.symbol : found.overridden.back()).place.file);
    return found;
}

Json prepareRename(const Request& request) {
    return request.workspace.rangeOf(request.path(), renamedSymbol(request).place.range());
}

Json renameSymbol(const Request& request) {
    const std::string name = textOf(request.params, "newName");
    // An edit that was worked out on stale text would land in the wrong place.
    request.workspace.allProjects();
    if (request.workspace.refresh()) request.state.publisher.noteChange();
    const editor::Place declared = renamedSymbol(request).symbol.place;
    editor::Renaming renaming = request.sources().rename(request.path(), request.position(), name);
    failUnlessEmpty(renaming.refusal);
    std::set<editor::Place> places(renaming.places.begin(), renaming.places.end());
    const std::vector<OpenProject*> projects = request.projectsUsing(declared);
    for (OpenProject* project : std::span(projects).subspan(1)) {
        const editor::Renaming more = request.workspace.sourcesOf(*project).rename(declared.file, declared.start, name);
        failUnlessEmpty(more.refusal);
        for (const editor::Place& place : more.places) {
            if (request.speaksFor(*project, place.file)) places.insert(place);
        }
    }

    std::map<std::string, Json> edits;
    for (const editor::Place& place : places) {
        requireEditable(request, place.file);
        edits[place.file].push_back(
            {{"range", request.workspace.rangeOf(place.file, place.range())}, {"newText", name}});
    }
    Json edit = workspaceEdit(request, edits);
    if (!renaming.movedFile || renaming.movedFile->first.starts_with('<')) return edit;
    if (!request.state.client.movesFiles)
        failUnlessEmpty("its file needs the new name too, and this editor cannot rename files");
    edit["documentChanges"].push_back({{"kind", "rename"},
                                       {"oldUri", request.workspace.uriOf(renaming.movedFile->first)},
                                       {"newUri", request.workspace.uriOf(renaming.movedFile->second)}});
    return edit;
}

}  // namespace

HandlerTable editingHandlers() {
    static constexpr std::pair<std::string_view, Handler> kHandlers[] = {
        {"textDocument/completion", completion},
        {"completionItem/resolve", asText<resolveCompletion>},
        {"textDocument/signatureHelp", asText<signatureHelp>},
        {"textDocument/codeAction", asText<codeActions>},
        {"textDocument/prepareRename", asText<prepareRename>},
        {"textDocument/rename", asText<renameSymbol>},
    };
    return kHandlers;
}

void describeEditing(Json& capabilities) {
    capabilities["completionProvider"] = {{"triggerCharacters", Json::array({".", ":", "[", "\"", "#"})},
                                          {"resolveProvider", true}};
    capabilities["signatureHelpProvider"] = {{"triggerCharacters", Json::array({"(", ","})}};
    capabilities["codeActionProvider"] = {{"codeActionKinds", Json::array({"quickfix"})}};
    capabilities["renameProvider"] = {{"prepareProvider", true}};
}

}  // namespace spvmix::tools::lsp
