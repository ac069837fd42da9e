// Keeps the client's diagnostics up to date. The edited document's go out at once, those of the other open documents
// when no message waits, and those of closed files that depend on it once the typing has paused.
#pragma once

#include <deque>
#include <set>

#include "support/hash.h"
#include "tools/lsp/connection.h"
#include "tools/lsp/workspace.h"

namespace spvmix::tools::lsp {

/// What a client has said that it can do.
struct ClientAbilities {
    bool dimsText = false;
    bool readsMarkdown = false;
    bool takesSnippets = false;
    bool takesLabelDetails = false;
    bool takesParameterOffsets = false;
    bool nestsSymbols = false;
    bool versionsEdits = false;
    bool movesFiles = false;
    bool watchesFiles = false;
    bool refreshesTokens = false;
    bool refreshesLenses = false;
};

/// Thrown into a search that nobody asked for, when a message is waiting. The search starts again later.
struct Preempted {};

class Publisher {
public:
    Publisher(Connection& connection, Workspace& workspace, const ClientAbilities& client)
        : connection_(connection), workspace_(workspace), client_(client) {}

    /// Publishes a document's diagnostics, even if they are the same as before.
    void publishNow(const std::string& path);
    void withdraw(const std::string& path, const std::string& uri);
    /// The text of `path` has changed. With no path, anything may have.
    void noteChange(const std::string& path = {});

    /// How long to wait for a message before the next `step`. Nothing if there is no more to do.
    std::optional<std::chrono::milliseconds> pause() const;
    /// Does a little of what is left.
    void step();

    /// The errors and warnings of a file, all located in it.
    Diagnostics diagnosticsOf(const std::string& path);
    Json toJson(const Diagnostic& diagnostic);

private:
    void publish(const std::string& path, bool isForced);
    void listDependants(const std::string& path);
    void addDimmed(const std::string& path, Json& list);
    Diagnostic redirected(const std::string& path, const Diagnostic& foreign);

    Connection& connection_;
    Workspace& workspace_;
    const ClientAbilities& client_;
    std::map<std::string, Json> published_;  // No list is empty.
    std::set<std::string> soon_;
    std::set<std::string> edited_;  // Those whose dependants have not been listed yet.
    std::set<std::string> later_;
    std::map<std::string, ir::Hash> declarations_;  // Of each file, when its dependants were last listed.
    bool isSettled_ = true;
    bool hasNewLinks_ = false;
};

}  // namespace spvmix::tools::lsp
