// The requests that lead from one place to others.
#include <algorithm>
#include <set>

#include "tools/lsp/requests.h"

namespace spvmix::tools::lsp {
namespace {

using editor::Occurrence;
using editor::Place;
using editor::Symbol;

constexpr size_t kMaxWorkspaceSymbols = 256;

std::optional<editor::Hover> symbolAt(const Request& request) {
    return request.sources().hover(request.path(), request.position());
}

Json definition(const Request& request) {
    const std::optional<editor::Hover> found = symbolAt(request);
    return found ? request.locations({&found->symbol.place, 1}) : Json::array();
}

/// Of a method, the one that starts its chain.
Json declaration(const Request& request) {
    const std::optional<editor::Hover> found = symbolAt(request);
    if (!found) return Json::array();
    return request.locations({&(found->overridden.empty() ? found->symbol : found->overridden.back()).place, 1});
}

Json typeDefinition(const Request& request) {
    const std::optional<Place> type = request.sources().typeDefinition(request.path(), request.position());
    return type ? request.locations({&*type, 1}) : Json::array();
}

Json implementation(const Request& request) {
    return request.locations(request.sources().implementations(request.path(), request.position()));
}

std::vector<Occurrence> allReferences(const Request& request) {
    std::vector<Occurrence> all = request.sources().references(request.path(), request.position());
    const std::optional<editor::Hover> found = symbolAt(request);
    if (!found) return all;
    const Place& declared = found->symbol.place;
    std::set<Place> seen;
    for (const Occurrence& occurrence : all) seen.insert(occurrence.place);
    const std::vector<OpenProject*> projects = request.projectsUsing(declared);
    for (OpenProject* project : std::span(projects).subspan(1)) {
        for (Occurrence& each : request.workspace.sourcesOf(*project).references(declared.file, declared.start)) {
            if (request.speaksFor(*project, each.place.file) && seen.insert(each.place).second)
                all.push_back(std::move(each));
        }
    }
    return all;
}

Json references(const Request& request) {
    const bool withDeclarations = flagOf(memberOf(request.params, "context"), "includeDeclaration");
    std::vector<Place> places;
    for (const Occurrence& occurrence : allReferences(request)) {
        if (withDeclarations || !occurrence.isDeclaration) places.push_back(occurrence.place);
    }
    return request.locations(places);
}

Json highlights(const Request& request) {
    Json list = Json::array();
    for (const Occurrence& each : request.sources().highlights(request.path(), request.position())) {
        list.push_back({{"range", request.workspace.rangeOf(each.place.file, each.place.range())},
                        {"kind", each.isWrite         ? 3
                                 : each.isDeclaration ? 1
                                                      : 2}});
    }
    return list;
}

Json symbolInformation(const Request& request, const Symbol& symbol) {
    return {{"name", symbol.name},
            {"kind", namesOf(symbol.kind).symbolKind},
            {"location", request.workspace.locationOf(symbol.place)},
            {"containerName", symbol.container}};
}

/// What a document's symbol and a hierarchy's item share.
Json symbolItem(const Request& request, const Symbol& symbol) {
    return {{"name", symbol.name},
            {"detail", symbol.declaration},
            {"kind", namesOf(symbol.kind).symbolKind},
            {"range", request.workspace.rangeOf(symbol.place.file, symbol.extent)},
            {"selectionRange", request.workspace.rangeOf(symbol.place.file, symbol.place.range())}};
}

Json documentSymbols(const Request& request) {
    const std::vector<Symbol> outline = request.sources().outline(request.path());
    Json roots = Json::array();
    if (!request.state.client.nestsSymbols) {
        for (const Symbol& symbol : outline) roots.push_back(symbolInformation(request, symbol));
        return roots;
    }
    // Each symbol comes before its children, so going backwards finishes them first.
    std::vector<Json> children(outline.size(), Json::array());
    for (size_t i = outline.size(); i-- > 0;) {
        Json item = symbolItem(request, outline[i]);
        std::reverse(children[i].begin(), children[i].end());
        if (!children[i].empty()) item["children"] = std::move(children[i]);
        const std::optional<size_t> parent = outline[i].parent;
        (parent ? children[*parent] : roots).push_back(std::move(item));
    }
    std::reverse(roots.begin(), roots.end());
    return roots;
}

Json workspaceSymbols(const Request& request) {
    Json list = Json::array();
    std::set<Place> seen;
    for (OpenProject* project : request.workspace.allProjects()) {
        for (const Symbol& symbol :
             request.workspace.sourcesOf(*project).findSymbols(textOf(request.params, "query"), kMaxWorkspaceSymbols)) {
            if (seen.insert(symbol.place).second) list.push_back(symbolInformation(request, symbol));
        }
    }
    return list;
}

/// Null for what is built in.
Json hierarchyItem(const Request& request, const Symbol& symbol) {
    const Json location = request.workspace.locationOf(symbol.place);
    if (location.is_null() || symbol.name.empty()) return nullptr;
    Json item = symbolItem(request, symbol);
    item["uri"] = location["uri"];
    if (!symbol.container.empty()) item["detail"] = symbol.container;
    return item;
}

Json hierarchyItems(const Request& request, std::span<const Symbol> symbols) {
    Json list = Json::array();
    for (const Symbol& symbol : symbols) {
        if (Json item = hierarchyItem(request, symbol); !item.is_null()) list.push_back(std::move(item));
    }
    return list;
}

template <editor::SymbolKind... kinds>
Json prepareHierarchy(const Request& request) {
    const std::optional<editor::Hover> found = symbolAt(request);
    return found && ((found->symbol.kind == kinds) || ...) ? hierarchyItems(request, {&found->symbol, 1}) : Json();
}

Json supertypes(const Request& request) {
    return hierarchyItems(request, request.sources().basesOf(request.path(), request.position()));
}

Json subtypes(const Request& request) {
    return hierarchyItems(request, request.sources().derivedFrom(request.path(), request.position()));
}

/// Groups calls by the function at their other end.
Json callsBy(const Request& request, const std::vector<Occurrence>& occurrences, Place Occurrence::*other,
             const char* key) {
    std::map<Place, Json> ranges;
    for (const Occurrence& call : occurrences) {
        if (call.isCall && !(call.*other).file.empty())
            ranges[call.*other].push_back(request.workspace.rangeOf(call.place.file, call.place.range()));
    }
    Json list = Json::array();
    for (auto& [place, each] : ranges) {
        const std::optional<editor::Hover> function = request.sources().hover(place.file, place.start);
        Json item = function ? hierarchyItem(request, function->symbol) : Json();
        if (!item.is_null()) list.push_back({{key, std::move(item)}, {"fromRanges", std::move(each)}});
    }
    return list;
}

Json incomingCalls(const Request& request) {
    return callsBy(request, allReferences(request), &Occurrence::function, "from");
}

Json outgoingCalls(const Request& request) {
    const editor::Position function = request.position();
    std::vector<Occurrence> inside = request.sources().occurrences(request.path());
    std::erase_if(inside, [&](const Occurrence& each) { return each.function.start != function; });
    return callsBy(request, inside, &Occurrence::declaration, "to");
}

}  // namespace

HandlerTable navigationHandlers() {
    using enum editor::SymbolKind;
    static constexpr std::pair<std::string_view, Handler> kHandlers[] = {
        {"textDocument/definition", asText<definition>},
        {"textDocument/declaration", asText<declaration>},
        {"textDocument/typeDefinition", asText<typeDefinition>},
        {"textDocument/implementation", asText<implementation>},
        {"textDocument/references", asText<references>},
        {"textDocument/documentHighlight", asText<highlights>},
        {"textDocument/documentSymbol", asText<documentSymbols>},
        {"workspace/symbol", asText<workspaceSymbols>},
        {"textDocument/prepareTypeHierarchy", asText<prepareHierarchy<Shader, Block>>},
        {"typeHierarchy/supertypes", asText<supertypes>},
        {"typeHierarchy/subtypes", asText<subtypes>},
        {"textDocument/prepareCallHierarchy", asText<prepareHierarchy<Method, Function>>},
        {"callHierarchy/incomingCalls", asText<incomingCalls>},
        {"callHierarchy/outgoingCalls", asText<outgoingCalls>},
    };
    return kHandlers;
}

void describeNavigation(Json& capabilities) {
    for (const std::string name :
         {"definition", "declaration", "typeDefinition", "implementation", "references", "documentHighlight",
          "documentSymbol", "workspaceSymbol", "typeHierarchy", "callHierarchy"}) {
        capabilities[name + "Provider"] = true;
    }
}

}  // namespace spvmix::tools::lsp
