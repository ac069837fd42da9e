// The requests that the server answers, and what their handlers share.
#pragma once

#include <span>

#include "tools/lsp/publisher.h"

namespace spvmix::tools::lsp {

/// What the handlers keep between requests.
struct ServerState {
    ServerState(Connection& connection, LanguageServerOptions options, Encoding encoding, ClientAbilities abilities,
                editor::Interruption interruption)
        : client(abilities),
          workspace(std::move(options), encoding, std::move(interruption)),
          publisher(connection, workspace, client) {}

    ClientAbilities client;
    Workspace workspace;
    Publisher publisher;
    std::vector<editor::Completion> offered;  // By the latest completion.
};

/// One request. Its members throw a `Refusal` if the parameters lack what they read.
class Request {
public:
    Request(ServerState& server, const JsonValue& given) : state(server), workspace(server.workspace), params(given) {}

    /// Of `textDocument`, or of a hierarchy's `item`.
    std::string path() const;
    editor::Position position() const;
    /// The `range`, or the whole document if there is none.
    std::pair<editor::Position, editor::Position> range() const;
    editor::EditedSources& sources() const { return workspace.sourcesOf(path()); }

    /// Markdown, or the plain text that it also is.
    Json markup(std::string text) const;
    /// Leaves out what is built in.
    Json locations(std::span<const editor::Place> places) const;
    /// The projects that may use a declaration: that of the request first.
    std::vector<OpenProject*> projectsUsing(const editor::Place& declaration) const;
    /// Whether the project speaks for a file. The one without a project file does not for those that have one.
    bool speaksFor(const OpenProject& project, const std::string& file) const;

    ServerState& state;
    Workspace& workspace;
    const JsonValue& params;
};

ClientPosition readPosition(const JsonValue& position);
[[noreturn]] void refuseParams(std::string message);

/// Returns the result as JSON text.
using Handler = std::string (*)(const Request&);
using HandlerTable = std::span<const std::pair<std::string_view, Handler>>;

/// Lets a handler return a value.
template <Json (*handle)(const Request&)>
std::string asText(const Request& request) {
    return jsonText(handle(request));
}

// Each group has its handlers, and adds what it can do to the server's capabilities.
HandlerTable navigationHandlers();
void describeNavigation(Json& capabilities);
HandlerTable editingHandlers();
void describeEditing(Json& capabilities);
HandlerTable viewHandlers();
void describeViews(Json& capabilities);
HandlerTable commandHandlers();
void describeCommands(Json& capabilities);

/// How the protocol, and a person, know a kind of symbol.
struct KindNames {
    std::string_view word;
    int symbolKind;
    int completionKind;
    std::string_view tokenType;  // Empty if it is left to the grammar.
};
const KindNames& namesOf(editor::SymbolKind kind);

}  // namespace spvmix::tools::lsp
