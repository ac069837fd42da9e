#include "tools/lsp/requests.h"

#include <array>

namespace spvmix::tools::lsp {

void refuseParams(std::string message) {
    throw Refusal{RpcError::InvalidParams, std::move(message)};
}

ClientPosition readPosition(const JsonValue& position) {
    for (const std::string_view key : {"line", "character"}) {
        const JsonValue& number = memberOf(position, key);
        if (number.kind != JsonValue::Kind::Number ||
            number.text.find_first_not_of("0123456789") != std::string::npos) {
            refuseParams("a position needs a 'line' and a 'character', from 0");
        }
    }
    return {static_cast<size_t>(numberOf(position, "line")), static_cast<size_t>(numberOf(position, "character"))};
}

std::string Request::path() const {
    const JsonValue* item = findMember(params, "item");
    std::string found = workspace.pathOf(textOf(item ? *item : memberOf(params, "textDocument"), "uri"));
    if (found.empty()) refuseParams("the 'uri' of a file or of an open document is needed");
    return found;
}

editor::Position Request::position() const {
    const JsonValue* item = findMember(params, "item");
    const JsonValue& given = item ? memberOf(memberOf(*item, "selectionRange"), "start") : memberOf(params, "position");
    return workspace.textOf(path()).fromClient(readPosition(given));
}

std::pair<editor::Position, editor::Position> Request::range() const {
    const JsonValue* given = findMember(params, "range");
    if (!given) return {{}, {UINT32_MAX, UINT32_MAX}};
    const DocumentText& text = workspace.textOf(path());
    return {text.fromClient(readPosition(memberOf(*given, "start"))),
            text.fromClient(readPosition(memberOf(*given, "end")))};
}

Json Request::markup(std::string text) const {
    return {{"kind", state.client.readsMarkdown ? "markdown" : "plaintext"}, {"value", std::move(text)}};
}

Json Request::locations(std::span<const editor::Place> places) const {
    Json list = Json::array();
    for (const editor::Place& place : places) {
        if (Json location = workspace.locationOf(place); !location.is_null()) list.push_back(std::move(location));
    }
    return list;
}

std::vector<OpenProject*> Request::projectsUsing(const editor::Place& declaration) const {
    std::vector<OpenProject*> projects{&workspace.projectOf(path())};
    for (OpenProject* other : workspace.allProjects()) {
        if (other != projects.front() && isInFolders(declaration.file, other->settings.searchFolders))
            projects.push_back(other);
    }
    return projects;
}

bool Request::speaksFor(const OpenProject& project, const std::string& file) const {
    return !project.file.empty() || workspace.projectOf(file).file.empty();
}

const KindNames& namesOf(editor::SymbolKind kind) {
    static constexpr auto kNames = std::to_array<KindNames>({
        {"shader", 5, 7, "class"},
        {"effect", 2, 9, "class"},
        {"params", 23, 22, "struct"},
        {"block", 5, 7, "class"},
        {"template", 11, 8, "interface"},
        {"surface", 2, 9, "class"},
        {"pass", 3, 9, "namespace"},
        {"point", 24, 23, "event"},
        {"setting", 7, 10, "property"},
        {"buffer", 3, 9, "namespace"},
        {"struct", 23, 22, "struct"},
        {"enumeration", 10, 13, "enum"},
        {"type", 26, 25, "type"},
        {"method", 6, 2, "method"},
        {"function", 12, 3, "function"},
        {"stream", 8, 5, "property"},
        {"slot", 11, 8, "interface"},
        {"parameter", 7, 10, "variable"},
        {"static", 13, 6, "variable"},
        {"constant", 14, 21, "enumMember"},
        {"field", 8, 5, "property"},
        {"generic parameter", 26, 25, "typeParameter"},
        {"argument", 13, 6, "parameter"},
        {"local", 13, 6, "variable"},
        {"macro", 14, 21, "macro"},
        {"file", 1, 17, ""},
        {"intrinsic", 12, 3, "function"},
        {"built-in type", 26, 22, ""},
        {"swizzle", 8, 5, ""},
        {"semantic", 20, 20, ""},
        {"attribute", 20, 14, ""},
        {"keyword", 20, 14, ""},
    });
    static_assert(kNames.size() == static_cast<size_t>(editor::SymbolKind::Keyword) + 1);
    return kNames[static_cast<size_t>(kind)];
}

}  // namespace spvmix::tools::lsp
